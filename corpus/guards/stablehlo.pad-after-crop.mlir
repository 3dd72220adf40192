// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.pad-of-pad
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.pad-after-crop
// entry: @main
// argument: dense<0> : tensor<1x4xi8>
// argument: dense<4> : tensor<i8>
// expected: dense<[[4, 4, 4, 4, 4, 4, 4], [4, 4, 4, 4, 4, 4, 4], [4, 4, 4, 4, 4, 4, 4], [4, 4, 4, 4, 4, 4, 4]]> : tensor<4x7xi8>
// actual: dense<[[4, 4, 4, 4, 4, 4, 4], [4, 4, 4, 4, 4, 4, 4], [4, 4, 4, 4, 4, 4, 4], [4, 4, 4, 0, 0, 0, 0]]> : tensor<4x7xi8>
// RUN: passfuzz replay %s --disable-guard stablehlo.pad-after-crop
module {
  func.func @main(%arg0: tensor<1x4xi8>, %arg1: tensor<i8>) -> tensor<4x7xi8> {
    %0 = stablehlo.pad %arg0, %arg1, low = [2, 2], high = [-1, -1], interior = [0, 0] : (tensor<1x4xi8>, tensor<i8>) -> tensor<2x5xi8>
    %1 = stablehlo.pad %0, %arg1, low = [1, 1], high = [1, 1], interior = [0, 0] : (tensor<2x5xi8>, tensor<i8>) -> tensor<4x7xi8>
    return %1 : tensor<4x7xi8>
  }
}
