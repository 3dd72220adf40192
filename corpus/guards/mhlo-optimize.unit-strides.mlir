// passfuzz finding, format 1
// kind: invalid-ir
// blame: mhlo-optimize.fuse-slices
// pipeline: mhlo-optimize
// disabled-guard: mhlo-optimize.unit-strides
// expected: valid IR
// actual: 'stablehlo.slice' op gives the shape [2, 1], not 'tensor<3x1xf32>'
// RUN: passfuzz replay %s --disable-guard mhlo-optimize.unit-strides
module {
  func.func @main(%arg0: tensor<4x1xf32>) -> tensor<3x1xf32> {
    %0 = stablehlo.slice %arg0 [0:3:2, 0:1] : (tensor<4x1xf32>) -> tensor<2x1xf32>
    %1 = stablehlo.slice %arg0 [3:4, 0:1] : (tensor<4x1xf32>) -> tensor<1x1xf32>
    %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2x1xf32>, tensor<1x1xf32>) -> tensor<3x1xf32>
    return %2 : tensor<3x1xf32>
  }
}
