// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.pad-of-pad
// pipeline: canonicalize
// disabled-guard: stablehlo.two-padding-values
// entry: @main
// argument: dense<0> : tensor<2x3x2xui32>
// argument: dense<0> : tensor<ui32>
// argument: dense<6> : tensor<ui32>
// expected: dense<[[[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], [[0, 0], [0, 6], [0, 6], [0, 6], [6, 6]], [[0, 0], [6, 6], [6, 6], [6, 6], [6, 6]]]> : tensor<4x5x2xui32>
// actual: dense<[[[6, 6], [6, 6], [6, 6], [6, 6], [6, 6]], [[6, 6], [6, 6], [6, 6], [6, 6], [6, 6]], [[6, 6], [0, 6], [0, 6], [0, 6], [6, 6]], [[6, 6], [6, 6], [6, 6], [6, 6], [6, 6]]]> : tensor<4x5x2xui32>
// RUN: passfuzz replay %s --disable-guard stablehlo.two-padding-values
module {
  func.func @main(%arg0: tensor<2x3x2xui32>, %arg1: tensor<ui32>, %arg2: tensor<ui32>) -> tensor<4x5x2xui32> {
    %0 = stablehlo.pad %arg0, %arg2, low = [0, 0, -1], high = [1, 2, 1], interior = [1, 0, 0] : (tensor<2x3x2xui32>, tensor<ui32>) -> tensor<4x5x2xui32>
    %1 = stablehlo.pad %0, %arg1, low = [2, 1, 0], high = [-2, -1, 0], interior = [0, 0, 0] : (tensor<4x5x2xui32>, tensor<ui32>) -> tensor<4x5x2xui32>
    return %1 : tensor<4x5x2xui32>
  }
}
