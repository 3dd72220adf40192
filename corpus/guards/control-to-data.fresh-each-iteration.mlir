// passfuzz finding, format 1
// kind: race
// blame: control-to-data.loop
// pipeline: tf-executor-convert-control-to-data-outputs
// disabled-guard: control-to-data.fresh-each-iteration
// entry: @main
// argument: dense<3> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: variable 0 = dense<0> : tensor<i8>, variable 1 = dense<0> : tensor<i8>
// actual: race in tf.AssignSubVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --disable-guard control-to-data.fresh-each-iteration
module {
  func.func @graph2(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<!tf_type.resource<tensor<i8>>>, %arg3: tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, tensor<!tf_type.resource<tensor<i8>>>) {
    %0:4 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.ReadVariableOp"(%arg3) : (tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i8>
      %3 = tf_executor.island wraps "tf.AssignSubVariableOp"(%arg2, %arg1) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      %4:2 = tf_executor.island wraps "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<i8>>>
      %6 = tf_executor.island wraps "tf.AssignVariableOp"(%4#0, %1#0) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      %7:2 = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i8>}> : () -> tensor<i8>
      %9:2 = tf_executor.island wraps "tf.Sub"(%arg0, %7#0) : (tensor<i8>, tensor<i8>) -> tensor<i8>
      tf_executor.fetch %9#0, %1#0, %4#0, %arg3, %3, %6 : tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, tensor<!tf_type.resource<tensor<i8>>>, !tf_executor.control, !tf_executor.control
    }
    return %0#0, %0#1, %0#2, %0#3 : tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, tensor<!tf_type.resource<tensor<i8>>>
  }
  func.func @graph3(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<!tf_type.resource<tensor<i8>>>, %arg3: tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i1> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.Greater"(%arg0, %arg1) : (tensor<i8>, tensor<i8>) -> tensor<i1>
      tf_executor.fetch %1#0 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>, %arg2: tensor<!tf_type.resource<tensor<i8>>>, %arg3: tensor<i8>) {
    tf_executor.graph {
      %0:5 = tf_executor.island wraps "tf.While"(%arg0, %arg3, %arg2, %arg1) <{body = @graph2, cond = @graph3, is_stateless = false}> : (tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>, tensor<!tf_type.resource<tensor<i8>>>)
      tf_executor.fetch %0#4 : !tf_executor.control
    }
    return
  }
}
