// passfuzz finding, format 1
// kind: new-undefined
// blame: layout.assign
// pipeline: tf-layout-optimization{force-data-format=NCHW}
// disabled-guard: layout.rank-4
// entry: @main
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<0.000000e+00> : tensor<1x1xf32>
// expected: dense<[[0.0]]> : tensor<1x1xf32>
// actual: error in tf.Transpose: dimension 3 is out of range for rank 2
// RUN: passfuzz replay %s --disable-guard layout.rank-4
module {
  func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1xf32> {
    %0 = "tf.BiasAdd"(%arg1, %arg0) : (tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
    return %0 : tensor<1x1xf32>
  }
}
