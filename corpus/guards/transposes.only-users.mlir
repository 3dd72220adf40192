// passfuzz finding, format 1
// kind: invalid-ir
// blame: transposes.hoist
// pipeline: tf-layout-optimization{force-data-format=NCHW fold-transpose-in-ops=false}
// disabled-guard: transposes.only-users
// expected: valid IR
// actual: 'func.return' op needs (tensor<2x1x1xf32>) as the function's results, but got (tensor<1x1x2xf32>)
// RUN: passfuzz replay %s --disable-guard transposes.only-users
module {
  func.func @main(%arg0: tensor<1x1x2xf32>) -> tensor<2x1x1xf32> {
    %0 = "tf.Relu"(%arg0) : (tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
    %1 = "tf.Const"() <{value = dense<[2, 1, 0]> : tensor<3xi8>}> : () -> tensor<3xi8>
    %2 = "tf.Transpose"(%0, %1) : (tensor<1x1x2xf32>, tensor<3xi8>) -> tensor<2x1x1xf32>
    %3 = "tf.Transpose"(%2, %1) : (tensor<2x1x1xf32>, tensor<3xi8>) -> tensor<1x1x2xf32>
    %4 = "tf.Transpose"(%3, %1) : (tensor<1x1x2xf32>, tensor<3xi8>) -> tensor<2x1x1xf32>
    return %2 : tensor<2x1x1xf32>
  }
}
