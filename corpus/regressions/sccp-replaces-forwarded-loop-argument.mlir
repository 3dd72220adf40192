// passfuzz finding, format 1
// kind: invalid-ir
// blame: sccp.replace
// pipeline: sccp
// expected: valid IR
// actual: 'tf.WhileRegion' op has a condition that yields more than its verdict and its own arguments
// RUN: passfuzz replay %s
module {
  func.func @main(%arg0: tensor<i1>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
    %1 = "tf.WhileRegion"(%0) <{is_stateless = false}> ({
    ^bb0(%arg1: tensor<i8>):
      "tf.Yield"(%arg0, %arg1) : (tensor<i1>, tensor<i8>) -> ()
    }, {
    ^bb0(%arg2: tensor<i8>):
      "tf.Yield"(%arg2) : (tensor<i8>) -> ()
    }) : (tensor<i8>) -> tensor<i8>
    return
  }
}
