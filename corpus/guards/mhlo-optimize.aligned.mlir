// passfuzz finding, format 1
// kind: wrong-result
// blame: mhlo-optimize.fuse-slices
// pipeline: mhlo-optimize
// disabled-guard: mhlo-optimize.aligned
// entry: @main
// argument: dense<[[1.000000e+00, 1.000000e+00, 2.052000e+03], [1.000000e+00, 0xFF800000, 2.9003906]]> : tensor<2x3xf32>
// expected: dense<[[0xFF800000, 2052.0]]> : tensor<1x2xf32>
// actual: dense<[[0xFF800000, 2.9003906]]> : tensor<1x2xf32>
// RUN: passfuzz replay %s --disable-guard mhlo-optimize.aligned
module {
  func.func @main(%arg0: tensor<2x3xf32>) -> tensor<1x2xf32> {
    %0 = stablehlo.slice %arg0 [1:2, 1:2] : (tensor<2x3xf32>) -> tensor<1x1xf32>
    %1 = stablehlo.slice %arg0 [0:1, 2:3] : (tensor<2x3xf32>) -> tensor<1x1xf32>
    %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x2xf32>
    return %2 : tensor<1x2xf32>
  }
}
