// passfuzz finding, format 1
// kind: new-undefined
// blame: control-to-data.loop
// pipeline: tf-executor-convert-control-to-data-outputs
// disabled-guard: control-to-data.unconditional
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<3> : tensor<i8>
// expected: variable 0 = dense<0> : tensor<i8>
// actual: error in tf_executor.fetch: operand #4 is dead
// RUN: passfuzz replay %s --disable-guard control-to-data.unconditional
module {
  func.func @graph1(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<i8>, %arg3: tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) {
    %0:4 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.Const"() <{value = dense<true> : tensor<i1>}> : () -> tensor<i1>
      %3:3 = tf_executor.Switch %arg3, %1#0 : tensor<!tf_type.resource<tensor<i8>>>
      %4 = tf_executor.island wraps "tf.AssignVariableOp"(%3#0, %arg2) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      tf_executor.fetch %arg1, %arg1, %arg2, %3#1, %4 : tensor<i8>, tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, !tf_executor.control
    }
    return %0#0, %0#1, %0#2, %0#3 : tensor<i8>, tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>
  }
  func.func @graph2(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<i8>, %arg3: tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i1> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.Greater"(%arg0, %arg1) : (tensor<i8>, tensor<i8>) -> tensor<i1>
      tf_executor.fetch %1#0 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<!tf_type.resource<tensor<i8>>>, %arg3: tensor<i8>) {
    tf_executor.graph {
      %0:5 = tf_executor.island wraps "tf.While"(%arg3, %arg0, %arg1, %arg2) <{body = @graph1, cond = @graph2, is_stateless = false}> : (tensor<i8>, tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>)
      tf_executor.fetch %0#4 : !tf_executor.control
    }
    return
  }
}
