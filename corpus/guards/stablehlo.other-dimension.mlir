// passfuzz finding, format 1
// kind: invalid-ir
// blame: stablehlo.nested-concatenate
// pipeline: canonicalize
// disabled-guard: stablehlo.other-dimension
// expected: valid IR
// actual: 'stablehlo.concatenate' op is invalid: cannot concatenate [1, 1, 1] and [1, 1, 3] along dimension 0
// RUN: passfuzz replay %s --disable-guard stablehlo.other-dimension
module {
  func.func @main(%arg0: tensor<1x1x3xf32>, %arg1: tensor<1x1x1xf32>) -> tensor<2x1x3xf32> {
    %0 = stablehlo.concatenate %arg1, %arg1, %arg1, dim = 2 : (tensor<1x1x1xf32>, tensor<1x1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x1x3xf32>
    %1 = stablehlo.concatenate %0, %arg0, dim = 0 : (tensor<1x1x3xf32>, tensor<1x1x3xf32>) -> tensor<2x1x3xf32>
    return %1 : tensor<2x1x3xf32>
  }
}
