// passfuzz finding, format 1
// kind: wrong-result
// blame: iree-stablehlo-canonicalize: stablehlo::GatherOpCanon
// tool: iree-opt '--pass-pipeline=builtin.module(func.func(iree-stablehlo-canonicalize))'
// entry: @main
// argument: dense<[1, 2]> : tensor<2xi32>
// expected: dense<[2]> : tensor<1xi32>
// actual: dense<[1]> : tensor<1xi32>
// RUN: passfuzz replay %s --tool "iree-opt '--pass-pipeline=builtin.module(func.func(iree-stablehlo-canonicalize))'"
//
// Version: iree-opt of IREE 3.14.0.
// Why it is wrong: A gather at a constant index becomes a slice. An unsigned index with its top bit
//   set is read as negative, and clamped to the wrong end.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives 2 before and 1 after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<2xi32>) -> tensor<1xi32> {
    %0 = stablehlo.constant dense<200> : tensor<1xui8>
    %1 = "stablehlo.gather"(%arg0, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: 1>}> : (tensor<2xi32>, tensor<1xui8>) -> tensor<1xi32>
    return %1 : tensor<1xi32>
  }
}
