// passfuzz finding, format 1
// kind: new-undefined
// blame: control-to-data.loop
// pipeline: tf-executor-convert-control-to-data-outputs
// disabled-guard: control-to-data.root-frame
// entry: @main
// argument: dense<0> : tensor<1xi8>
// argument: dense<0> : tensor<i8>
// expected: variable 0 = dense<[0]> : tensor<1xi8>
// actual: error in tf_executor.Exit: it is in no loop
// RUN: passfuzz replay %s --disable-guard control-to-data.root-frame
module {
  func.func @graph2(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<1xi8>>>) -> (tensor<i8>, tensor<!tf_type.resource<tensor<1xi8>>>) {
    %0:2 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.ReadVariableOp"(%arg1) : (tensor<!tf_type.resource<tensor<1xi8>>>) -> tensor<1xi8>
      tf_executor.fetch %arg0, %arg1, %1#1 : tensor<i8>, tensor<!tf_type.resource<tensor<1xi8>>>, !tf_executor.control
    }
    return %0#0, %0#1 : tensor<i8>, tensor<!tf_type.resource<tensor<1xi8>>>
  }
  func.func @graph3(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<1xi8>>>) -> tensor<i1> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.Const"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1>
      tf_executor.fetch %1#0 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1xi8>>>, %arg1: tensor<i8>) {
    tf_executor.graph {
      %0:3 = tf_executor.NextIteration.Source : tensor<i8>
      %1:3 = tf_executor.island wraps "tf.While"(%0#0, %arg0) <{body = @graph2, cond = @graph3, is_stateless = false}> : (tensor<i8>, tensor<!tf_type.resource<tensor<1xi8>>>) -> (tensor<i8>, tensor<!tf_type.resource<tensor<1xi8>>>)
      tf_executor.NextIteration.Sink[%0#1] %arg1, %1#2 : tensor<i8>
      %3:2 = tf_executor.Exit %0#0 : tensor<i8>
      tf_executor.fetch %3#1 : !tf_executor.control
    }
    return
  }
}
