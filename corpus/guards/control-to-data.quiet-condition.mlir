// passfuzz finding, format 1
// kind: race
// blame: control-to-data.loop
// pipeline: tf-executor-convert-control-to-data-outputs
// disabled-guard: control-to-data.quiet-condition
// entry: @main
// argument: dense<1> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: variable 0 = dense<1> : tensor<i8>
// actual: race in tf.ReadVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --disable-guard control-to-data.quiet-condition
module {
  func.func @graph3(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) {
    %0:2 = tf_executor.graph {
      %1 = tf_executor.island wraps "tf.AssignVariableOp"(%arg1, %arg0) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      tf_executor.fetch %arg0, %arg1, %1 : tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, !tf_executor.control
    }
    return %0#0, %0#1 : tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>
  }
  func.func @graph4(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i1> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.ReadVariableOp"(%arg1) : (tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i8>
      %3:2 = tf_executor.island wraps "tf.Greater"(%arg0, %1#0) : (tensor<i8>, tensor<i8>) -> tensor<i1>
      tf_executor.fetch %3#0 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>) {
    tf_executor.graph {
      %0:3 = tf_executor.island wraps "tf.While"(%arg0, %arg1) <{body = @graph3, cond = @graph4, is_stateless = false}> : (tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>)
      tf_executor.fetch %0#2 : !tf_executor.control
    }
    return
  }
}
