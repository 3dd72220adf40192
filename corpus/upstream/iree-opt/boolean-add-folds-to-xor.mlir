// passfuzz finding, format 1
// kind: wrong-result
// blame: iree-stablehlo-canonicalize: stablehlo::AddOpCanon
// tool: iree-opt '--pass-pipeline=builtin.module(func.func(iree-stablehlo-canonicalize))'
// entry: @main
// expected: dense<true> : tensor<i1>
// actual: dense<false> : tensor<i1>
// RUN: passfuzz replay %s --tool "iree-opt '--pass-pipeline=builtin.module(func.func(iree-stablehlo-canonicalize))'"
//
// Version: iree-opt of IREE 3.14.0.
// Why it is wrong: StableHLO defines the sum of booleans as their `or`. The folder adds modulo 2.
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
