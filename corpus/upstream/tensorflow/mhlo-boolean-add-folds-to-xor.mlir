// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on stablehlo.add
// tensorflow: stablehlo-legalize-to-hlo,func.func(canonicalize)
// entry: @main
// expected: dense<true> : tensor<i1>
// actual: dense<false> : tensor<i1>
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: StableHLO defines the sum of booleans as their `or`. MHLO's folder adds modulo
//   2.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives true before and false
//   after.
// Status: No public report found.
module {
  func.func @main() -> tensor<i1> {
    %0 = stablehlo.constant dense<true> : tensor<i1>
    %1 = stablehlo.add %0, %0 : tensor<i1>
    return %1 : tensor<i1>
  }
}
