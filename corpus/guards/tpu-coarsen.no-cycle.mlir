// passfuzz finding, format 1
// kind: order
// blame: islands.arrange
// pipeline: tf-executor-tpu-v1-island-coarsening
// disabled-guard: tpu-coarsen.no-cycle
// expected: valid IR
// actual: 'tf.Minimum' op operand #1 breaks the topological order of its graph
// RUN: passfuzz replay %s --disable-guard tpu-coarsen.no-cycle
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>) {
    tf_executor.graph {
      %0:2 = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<i8>}> {_tpu_compilation_status = "cluster0"} : () -> tensor<i8>
      %2:2 = tf_executor.island {
        tf_executor.yield %0#0 : tensor<i8>
      }
      %3:2 = tf_executor.island wraps "tf.Minimum"(%arg0, %2#0) {_replication_info = "cluster0", _xla_compile_device_type = "TPU"} : (tensor<i8>, tensor<i8>) -> tensor<i8>
      tf_executor.fetch
    }
    return
  }
}
