// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.to-reshape
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.reordered-dimensions
// entry: @main
// argument: dense<[[[4294967293], [1]], [[5], [1]]]> : tensor<2x2x1xui32>
// expected: dense<[[[4294967293, 5]], [[1, 1]]]> : tensor<2x1x2xui32>
// actual: dense<[[[4294967293, 1]], [[5, 1]]]> : tensor<2x1x2xui32>
// RUN: passfuzz replay %s --disable-guard stablehlo.reordered-dimensions
module {
  func.func @main(%arg0: tensor<2x2x1xui32>) -> tensor<2x1x2xui32> {
    %0 = stablehlo.transpose %arg0, dims = [1, 2, 0] : (tensor<2x2x1xui32>) -> tensor<2x1x2xui32>
    return %0 : tensor<2x1x2xui32>
  }
}
