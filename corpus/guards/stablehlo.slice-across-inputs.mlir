// passfuzz finding, format 1
// kind: invalid-ir
// blame: stablehlo.slice-of-concatenate
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.slice-across-inputs
// expected: valid IR
// actual: 'stablehlo.slice' op is invalid: the slice 0:3 is out of range for a dimension of size 1
// RUN: passfuzz replay %s --disable-guard stablehlo.slice-across-inputs
module {
  func.func @main(%arg0: tensor<1x1x1x2xi8>, %arg1: tensor<1x1x1x2xi8>) -> tensor<1x1x3x1xi8> {
    %0 = stablehlo.concatenate %arg0, %arg1, %arg0, dim = 2 : (tensor<1x1x1x2xi8>, tensor<1x1x1x2xi8>, tensor<1x1x1x2xi8>) -> tensor<1x1x3x2xi8>
    %1 = stablehlo.slice %0 [0:1, 0:1, 0:3, 0:1] : (tensor<1x1x3x2xi8>) -> tensor<1x1x3x1xi8>
    return %1 : tensor<1x1x3x1xi8>
  }
}
