// passfuzz finding, format 1
// kind: new-undefined
// blame: islands.fuse
// pipeline: tf-executor-tpu-v1-island-coarsening
// disabled-guard: tpu-coarsen.live-together
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: variable 0 = dense<0> : tensor<i8>
// actual: error in tf_executor.fetch: it fetches from inside a loop
// RUN: passfuzz replay %s --disable-guard tpu-coarsen.live-together
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>, %arg2: tensor<i8>) {
    tf_executor.graph {
      %0:2 = tf_executor.Enter %arg0 frame "loop1" : tensor<i8>
      %1:3 = tf_executor.NextIteration.Source : tensor<i8>
      %2 = tf_executor.island wraps "tf.AssignAddVariableOp"(%arg1, %arg2) {_replication_info = "cluster1", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      %3:2 = tf_executor.island wraps "tf.AddV2"(%0#0, %0#0) {_replication_info = "cluster1", _xla_compile_device_type = "TPU"} : (tensor<i8>, tensor<i8>) -> tensor<i8>
      tf_executor.NextIteration.Sink[%1#1] %3#0 : tensor<i8>
      tf_executor.fetch %2 : !tf_executor.control
    }
    return
  }
}
