// passfuzz finding, format 1
// kind: invalid-ir
// blame: stablehlo.pad-of-pad
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.outer-interior-padding
// expected: valid IR
// actual: 'stablehlo.pad' op gives the shape [2, 4, 4], not 'tensor<2x4x7xi8>'
// RUN: passfuzz replay %s --disable-guard stablehlo.outer-interior-padding
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<1x4x0xi8>) -> tensor<2x4x7xi8> {
    %0 = stablehlo.pad %arg1, %arg0, low = [1, -1, 0], high = [0, 2, 4], interior = [0, 0, 0] : (tensor<1x4x0xi8>, tensor<i8>) -> tensor<2x5x4xi8>
    %1 = stablehlo.pad %0, %arg0, low = [1, -1, 0], high = [-1, 0, 0], interior = [0, 0, 1] : (tensor<2x5x4xi8>, tensor<i8>) -> tensor<2x4x7xi8>
    return %1 : tensor<2x4x7xi8>
  }
}
