// passfuzz finding, format 1
// kind: invalid-ir
// blame: tf-to-regions.convert
// pipeline: tf-functional-control-flow-to-regions
// disabled-guard: tf-flow.same-type
// expected: valid IR
// actual: 'func.call' op needs (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<i1>, tensor<i8>, tensor<*xi8>) as the callee's arguments, but got (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<i1>, tensor<i8>, tensor<i8>)
// RUN: passfuzz replay %s --disable-guard tf-flow.same-type
module {
  func.func @branch5(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>, %arg1: tensor<i1>, %arg2: tensor<i8>, %arg3: tensor<i8>) -> (tensor<i8>, tensor<i1>, tensor<*xi8>, tensor<1x1xi8>, tensor<1xi8>, tensor<i8>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<1x1xi8>}> : () -> tensor<1x1xi8>
    %1 = "tf.Cast"(%0) : (tensor<1x1xi8>) -> tensor<*xi8>
    %2 = "tf.Const"() <{value = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    return %arg2, %arg1, %1, %0, %2, %arg2 : tensor<i8>, tensor<i1>, tensor<*xi8>, tensor<1x1xi8>, tensor<1xi8>, tensor<i8>
  }
  func.func @branch6(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>, %arg1: tensor<i1>, %arg2: tensor<i8>, %arg3: tensor<*xi8>) -> (tensor<i8>, tensor<i1>, tensor<*xi8>, tensor<1x1xi8>, tensor<1xi8>, tensor<i8>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<1x1xi8>}> : () -> tensor<1x1xi8>
    %1 = "tf.Const"() <{value = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    return %arg2, %arg1, %arg3, %0, %1, %arg2 : tensor<i8>, tensor<i1>, tensor<*xi8>, tensor<1x1xi8>, tensor<1xi8>, tensor<i8>
  }
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>, %arg1: tensor<i1>, %arg2: tensor<i8>) {
    %0:6 = "tf.If"(%arg2, %arg0, %arg1, %arg2, %arg2) <{else_branch = @branch6, is_stateless = false, then_branch = @branch5}> : (tensor<i8>, tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<i1>, tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<*xi1>, tensor<*xi8>, tensor<1x1xi8>, tensor<1xi8>, tensor<i8>)
    return
  }
}
