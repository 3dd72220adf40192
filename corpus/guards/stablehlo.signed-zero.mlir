// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.neutral-operand
// pipeline: canonicalize
// disabled-guard: stablehlo.signed-zero
// entry: @main
// argument: dense<-0.000000e+00> : tensor<1x1xf32>
// expected: dense<[[0.0]]> : tensor<1x1xf32>
// actual: dense<[[-0.0]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --disable-guard stablehlo.signed-zero
module {
  func.func @main(%arg0: tensor<1x1xf32>) -> tensor<1x1xf32> {
    %0 = stablehlo.constant dense<0.000000e+00> : tensor<1x1xf32>
    %1 = stablehlo.add %arg0, %0 : tensor<1x1xf32>
    return %1 : tensor<1x1xf32>
  }
}
