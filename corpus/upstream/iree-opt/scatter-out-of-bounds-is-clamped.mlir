// passfuzz finding, format 1
// kind: wrong-result
// blame: iree-stablehlo-to-stablehlo-preprocessing: stablehlo::ScatterToDynamicUpdateSlice
// tool: iree-opt --iree-stablehlo-to-stablehlo-preprocessing
// entry: @main
// argument: dense<1> : tensor<1xi32>
// argument: dense<2> : tensor<1xi32>
// argument: dense<3> : tensor<1xi32>
// expected: dense<[1]> : tensor<1xi32>
// actual: dense<[2]> : tensor<1xi32>
// RUN: passfuzz replay %s --tool 'iree-opt --iree-stablehlo-to-stablehlo-preprocessing'
//
// Version: iree-opt of IREE 3.14.0.
// Why it is wrong: A scatter discards an update that is out of bounds. It becomes a
//   dynamic_update_slice, which clamps the index and writes.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives 1 before and 2 after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>, %arg2: tensor<1xi32>) -> tensor<1xi32> {
    %0 = "stablehlo.scatter"(%arg0, %arg2, %arg1) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>}> ({
    ^bb0(%arg3: tensor<i32>, %arg4: tensor<i32>):
      stablehlo.return %arg4 : tensor<i32>
    }) : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
    return %0 : tensor<1xi32>
  }
}
