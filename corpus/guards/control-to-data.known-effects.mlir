// passfuzz finding, format 1
// kind: wrong-result
// blame: control-to-data.loop
// pipeline: tf-executor-convert-control-to-data-outputs
// disabled-guard: control-to-data.known-effects
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<2> : tensor<i8>
// expected: tf.UnknownEffect(), variable 0 = dense<0> : tensor<i8>
// actual: variable 0 = dense<0> : tensor<i8>
// RUN: passfuzz replay %s --disable-guard control-to-data.known-effects
module {
  func.func @graph1(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) {
    %0:3 = tf_executor.graph {
      %1 = tf_executor.island wraps "tf.UnknownEffect"() : () -> ()
      tf_executor.fetch %arg0, %arg0, %arg2, %1 : tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, !tf_executor.control
    }
    return %0#0, %0#1, %0#2 : tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>
  }
  func.func @graph2(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i1> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.Greater"(%arg0, %arg1) : (tensor<i8>, tensor<i8>) -> tensor<i1>
      tf_executor.fetch %1#0 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>, %arg2: tensor<i8>) {
    tf_executor.graph {
      %0:4 = tf_executor.island wraps "tf.While"(%arg2, %arg0, %arg1) <{body = @graph1, cond = @graph2, is_stateless = false}> : (tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>)
      tf_executor.fetch %0#3 : !tf_executor.control
    }
    return
  }
}
