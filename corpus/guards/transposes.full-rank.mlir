// passfuzz finding, format 1
// kind: invalid-ir
// blame: transposes.hoist
// pipeline: tf-move-transposes
// disabled-guard: transposes.full-rank
// expected: valid IR
// actual: 'tf.AddV2' op needs a result of the shape that its operands give
// RUN: passfuzz replay %s --disable-guard transposes.full-rank
module {
  func.func @main(%arg0: tensor<2x2x1x2xf32>, %arg1: tensor<2xf32>) -> tensor<2x2x2x1xf32> {
    %0 = "tf.AddV2"(%arg1, %arg0) : (tensor<2xf32>, tensor<2x2x1x2xf32>) -> tensor<2x2x1x2xf32>
    %1 = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi8>}> : () -> tensor<4xi8>
    %2 = "tf.Transpose"(%0, %1) : (tensor<2x2x1x2xf32>, tensor<4xi8>) -> tensor<2x2x2x1xf32>
    return %2 : tensor<2x2x2x1xf32>
  }
}
