// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.absorbing-operand
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.absorbed-nan
// entry: @main
// argument: dense<0x7F800000> : tensor<1x1xf32>
// expected: dense<[[0x7FC00000]]> : tensor<1x1xf32>
// actual: dense<[[0.0]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --disable-guard stablehlo.absorbed-nan
module {
  func.func @main(%arg0: tensor<1x1xf32>) -> tensor<1x1xf32> {
    %0 = stablehlo.constant dense<0.000000e+00> : tensor<1x1xf32>
    %1 = stablehlo.multiply %arg0, %0 : tensor<1x1xf32>
    return %1 : tensor<1x1xf32>
  }
}
