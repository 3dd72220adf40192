// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-legalize-hlo on stablehlo.convolution
// tensorflow: stablehlo-legalize-to-hlo,tf-legalize-hlo
// entry: @main
// argument: dense<1.000000e+00> : tensor<2x2x2x2xf32>
// argument: dense<1.000000e+00> : tensor<2x2x1x1xf32>
// expected: dense<[[[[0.0, 0.0], [4.0, 4.0], [4.0, 4.0], [0.0, 0.0]]]]> : tensor<1x1x4x2xf32>
// actual: error in tf.Transpose: dimension 2 is named twice
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,tf-legalize-hlo'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: Spatial dimensions that are not consecutive and ascending are taken to be, so
//   the transposes to NHWC name a dimension twice.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives a result before, and
//   TensorFlow's Transpose fails after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<2x2x2x2xf32>, %arg1: tensor<2x2x1x1xf32>) -> tensor<1x1x4x2xf32> {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [1, 0, f, b]x[i, 0, o, 1]->[f, 0, 1, b], window = {pad = [[0, 0], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x2x2x2xf32>, tensor<2x2x1x1xf32>) -> tensor<1x1x4x2xf32>
    return %0 : tensor<1x1x4x2xf32>
  }
}
