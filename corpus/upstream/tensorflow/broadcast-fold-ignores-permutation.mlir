// passfuzz finding, format 1
// kind: wrong-result
// blame: constant-fold-broadcast-pass on stablehlo.broadcast_in_dim, stablehlo.multiply
// tensorflow: stablehlo-legalize-to-hlo,func.func(constant-fold-broadcast-pass)
// entry: @main
// expected: dense<[[[1.0, 6.0], [15.0, 28.0]], [[10.0, 24.0], [42.0, 64.0]]]> : tensor<2x2x2xf32>
// actual: dense<[[[1.0, 4.0], [9.0, 16.0]], [[25.0, 36.0], [49.0, 64.0]]]> : tensor<2x2x2xf32>
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,func.func(constant-fold-broadcast-pass)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A constant under a broadcast_in_dim that permutes is expanded in the wrong order
//   of dimensions.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives [1, 6] as the first
//   row before, and [1, 4] after.
// Status: No public report found.
module {
  func.func @main() -> tensor<2x2x2xf32> {
    %0 = stablehlo.constant dense<[[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]], [[5.000000e+00, 6.000000e+00], [7.000000e+00, 8.000000e+00]]]> : tensor<2x2x2xf32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
    %2 = stablehlo.multiply %0, %1 : tensor<2x2x2xf32>
    return %2 : tensor<2x2x2xf32>
  }
}
