// passfuzz finding, format 1
// kind: invalid-ir
// blame: mhlo-optimize.reshape-first
// pipeline: mhlo-optimize
// disabled-guard: mhlo-optimize.regrouping-reshape
// expected: valid IR
// actual: 'stablehlo.broadcast_in_dim' op is invalid: cannot broadcast [2, 3] to [3, 3, 2]
// RUN: passfuzz replay %s --disable-guard mhlo-optimize.regrouping-reshape
module {
  func.func @main(%arg0: tensor<2x1x3xf32>) -> tensor<3x3x2xf32> {
    %0 = stablehlo.broadcast_in_dim %arg0, dims = [0, 1, 2] : (tensor<2x1x3xf32>) -> tensor<2x1x3x3xf32>
    %1 = stablehlo.reshape %0 : (tensor<2x1x3x3xf32>) -> tensor<3x3x2xf32>
    return %1 : tensor<3x3x2xf32>
  }
}
