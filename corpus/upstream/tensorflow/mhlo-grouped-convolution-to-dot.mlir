// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on stablehlo.convolution
// tensorflow: stablehlo-legalize-to-hlo,func.func(canonicalize)
// entry: @main
// argument: dense<[[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00]]> : tensor<1x4xf32>
// argument: dense<[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>
// expected: dense<[[5.0, 25.0]]> : tensor<1x2xf32>
// actual: dense<[[7.0, 22.0]]> : tensor<1x2xf32>
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A grouped convolution with no spatial dimensions becomes a dot_general that
//   pairs the groups with the wrong elements of the kernel.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives [5, 25] before and [7,
//   22] after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x4xf32>, %arg1: tensor<2x2xf32>) -> tensor<1x2xf32> {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, f]x[o, i]->[b, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x4xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
    return %0 : tensor<1x2xf32>
  }
}
