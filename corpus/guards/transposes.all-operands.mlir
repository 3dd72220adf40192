// passfuzz finding, format 1
// kind: invalid-ir
// blame: transposes.sink
// pipeline: tf-move-transposes{direction=end}
// disabled-guard: transposes.all-operands
// expected: valid IR
// actual: 'tf.Add' op needs a result of the shape that its operands give
// RUN: passfuzz replay %s --disable-guard transposes.all-operands
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1x1xf32>>>, %arg1: tensor<3x1x3xf32>, %arg2: tensor<3x3x1xf32>) {
    %0 = "tf.Const"() <{value = dense<[2, 0, 1]> : tensor<3xi8>}> : () -> tensor<3xi8>
    %1 = "tf.Transpose"(%arg1, %0) : (tensor<3x1x3xf32>, tensor<3xi8>) -> tensor<3x3x1xf32>
    %2 = "tf.Add"(%1, %arg2) : (tensor<3x3x1xf32>, tensor<3x3x1xf32>) -> tensor<3x3x1xf32>
    return
  }
}
