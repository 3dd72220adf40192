// passfuzz finding, format 1
// kind: new-undefined
// blame: transposes.mean
// pipeline: tf-layout-optimization{force-data-format=NHWC}
// disabled-guard: transposes.mean-keeps-order
// entry: @main
// argument: dense<0.000000e+00> : tensor<1x2x1x1xf32>
// expected: dense<[[[0.0, 0.0]]]> : tensor<1x1x2xf32>
// actual: error in tf.Mean: a tensor<1x2x1xf32> is not a tensor<1x1x2xf32>
// RUN: passfuzz replay %s --disable-guard transposes.mean-keeps-order
module {
  func.func @main(%arg0: tensor<1x2x1x1xf32>) -> tensor<1x1x2xf32> {
    %0 = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi8>}> : () -> tensor<4xi8>
    %1 = "tf.Transpose"(%arg0, %0) : (tensor<1x2x1x1xf32>, tensor<4xi8>) -> tensor<1x1x2x1xf32>
    %2 = "tf.Const"() <{value = dense<3> : tensor<i8>}> : () -> tensor<i8>
    %3 = "tf.Mean"(%1, %2) : (tensor<1x1x2x1xf32>, tensor<i8>) -> tensor<1x1x2xf32>
    return %3 : tensor<1x1x2xf32>
  }
}
