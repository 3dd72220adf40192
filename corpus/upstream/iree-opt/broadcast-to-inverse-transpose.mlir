// passfuzz finding, format 1
// kind: wrong-result
// blame: iree-stablehlo-canonicalize: stablehlo::BroadcastInDimOpCanon
// tool: iree-opt '--pass-pipeline=builtin.module(func.func(iree-stablehlo-canonicalize))'
// entry: @main
// argument: dense<[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]> : tensor<2x2x2xi8>
// expected: dense<[[[0, 2], [4, 6]], [[1, 3], [5, 7]]]> : tensor<2x2x2xi8>
// actual: dense<[[[0, 4], [1, 5]], [[2, 6], [3, 7]]]> : tensor<2x2x2xi8>
// RUN: passfuzz replay %s --tool "iree-opt '--pass-pipeline=builtin.module(func.func(iree-stablehlo-canonicalize))'"
//
// Version: iree-opt of IREE 3.14.0.
// Why it is wrong: A broadcast_in_dim that only permutes becomes a transpose by the same list, but
//   a transpose needs the inverse.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives [0, 2] as the first
//   row before, and [0, 4] after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<2x2x2xi8>) -> tensor<2x2x2xi8> {
    %0 = stablehlo.broadcast_in_dim %arg0, dims = [1, 2, 0] : (tensor<2x2x2xi8>) -> tensor<2x2x2xi8>
    return %0 : tensor<2x2x2xi8>
  }
}
