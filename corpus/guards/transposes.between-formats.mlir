// passfuzz finding, format 1
// kind: new-undefined
// blame: transposes.format
// pipeline: tf-layout-optimization{force-data-format=NCHW}
// disabled-guard: transposes.between-formats
// entry: @main
// argument: dense<0.000000e+00> : tensor<2x2x2x2xf32>
// argument: dense<0.000000e+00> : tensor<2x2x2x2xf32>
// expected: variable 0 = dense<[[[[0.0, 0.0], [0.0, 0.0]], [[0.0, 0.0], [0.0, 0.0]]], [[[0.0, 0.0], [0.0, 0.0]], [[0.0, 0.0], [0.0, 0.0]]]]> : tensor<2x2x2x2xf32>
// actual: error in tf.MaxPool: a tensor<2x2x2x1xf32> is not a tensor<2x1x2x2xf32>
// RUN: passfuzz replay %s --disable-guard transposes.between-formats
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<2x2x2x2xf32>>>, %arg1: tensor<2x2x2x2xf32>) {
    %0 = "tf.Const"() <{value = dense<[2, 0, 1, 3]> : tensor<4xi8>}> : () -> tensor<4xi8>
    %1 = "tf.Transpose"(%arg1, %0) : (tensor<2x2x2x2xf32>, tensor<4xi8>) -> tensor<2x2x2x2xf32>
    %2 = "tf.MaxPool"(%1) <{ksize = [1, 1, 2, 1], padding = "SAME", strides = [1, 1, 2, 1]}> : (tensor<2x2x2x2xf32>) -> tensor<2x2x1x2xf32>
    return
  }
}
