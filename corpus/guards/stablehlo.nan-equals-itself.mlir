// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.same-operands
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.nan-equals-itself
// entry: @main
// argument: dense<0x7FC00000> : tensor<1xf32>
// expected: dense<[false]> : tensor<1xi1>
// actual: dense<[true]> : tensor<1xi1>
// RUN: passfuzz replay %s --disable-guard stablehlo.nan-equals-itself
module {
  func.func @main(%arg0: tensor<1xf32>) -> tensor<1xi1> {
    %0 = stablehlo.compare EQ, %arg0, %arg0 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
    return %0 : tensor<1xi1>
  }
}
