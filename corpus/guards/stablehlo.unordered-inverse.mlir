// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.not-of-compare
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.unordered-inverse
// entry: @main
// argument: dense<0.000000e+00> : tensor<1x1x1x1xf32>
// argument: dense<0x7FC00000> : tensor<1x1x1x1xf32>
// expected: dense<[[[[true]]]]> : tensor<1x1x1x1xi1>
// actual: dense<[[[[false]]]]> : tensor<1x1x1x1xi1>
// RUN: passfuzz replay %s --disable-guard stablehlo.unordered-inverse
module {
  func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xi1> {
    %0 = stablehlo.compare LE, %arg1, %arg0 : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xi1>
    %1 = stablehlo.not %0 : tensor<1x1x1x1xi1>
    return %1 : tensor<1x1x1x1xi1>
  }
}
