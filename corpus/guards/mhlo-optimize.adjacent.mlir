// passfuzz finding, format 1
// kind: invalid-ir
// blame: mhlo-optimize.fuse-slices
// pipeline: mhlo-optimize
// disabled-guard: mhlo-optimize.adjacent
// expected: valid IR
// actual: 'stablehlo.slice' op gives the shape [1, 1], not 'tensor<2x1xi8>'
// RUN: passfuzz replay %s --disable-guard mhlo-optimize.adjacent
module {
  func.func @main(%arg0: tensor<2x3xi8>) -> tensor<2x1xi8> {
    %0 = stablehlo.slice %arg0 [1:2, 2:3] : (tensor<2x3xi8>) -> tensor<1x1xi8>
    %1 = stablehlo.slice %arg0 [1:2, 2:3] : (tensor<2x3xi8>) -> tensor<1x1xi8>
    %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<1x1xi8>, tensor<1x1xi8>) -> tensor<2x1xi8>
    return %2 : tensor<2x1xi8>
  }
}
