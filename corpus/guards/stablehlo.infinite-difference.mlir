// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.same-operands
// pipeline: canonicalize
// disabled-guard: stablehlo.infinite-difference
// entry: @main
// argument: dense<0xFF800000> : tensor<1x1xf32>
// expected: dense<[[0x7FC00000]]> : tensor<1x1xf32>
// actual: dense<[[0.0]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --disable-guard stablehlo.infinite-difference
module {
  func.func @main(%arg0: tensor<1x1xf32>) -> tensor<1x1xf32> {
    %0 = stablehlo.subtract %arg0, %arg0 : tensor<1x1xf32>
    return %0 : tensor<1x1xf32>
  }
}
