// passfuzz finding, format 1
// kind: wrong-result
// blame: mhlo-optimize.fuse-slices
// pipeline: mhlo-optimize
// disabled-guard: mhlo-optimize.same-source
// entry: @main
// argument: dense<0> : tensor<1x1x1x2xi8>
// argument: dense<5> : tensor<1x1x1x2xi8>
// expected: dense<[[[[0, 5]]]]> : tensor<1x1x1x2xi8>
// actual: dense<[[[[0, 0]]]]> : tensor<1x1x1x2xi8>
// RUN: passfuzz replay %s --disable-guard mhlo-optimize.same-source
module {
  func.func @main(%arg0: tensor<1x1x1x2xi8>, %arg1: tensor<1x1x1x2xi8>) -> tensor<1x1x1x2xi8> {
    %0 = stablehlo.slice %arg0 [0:1, 0:1, 0:1, 0:1] : (tensor<1x1x1x2xi8>) -> tensor<1x1x1x1xi8>
    %1 = stablehlo.slice %arg1 [0:1, 0:1, 0:1, 1:2] : (tensor<1x1x1x2xi8>) -> tensor<1x1x1x1xi8>
    %2 = stablehlo.concatenate %0, %1, dim = 3 : (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>) -> tensor<1x1x1x2xi8>
    return %2 : tensor<1x1x1x2xi8>
  }
}
