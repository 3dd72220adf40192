// Each RUN line edits this file and checks the edit: 0 is accepted, 1 a finding, 3 inconclusive.
// RUN: sed 's/reduce(%x/reduce(%backwards/' %s > %t && passfuzz check %s %t --entry sum --arg 'dense<[1.0e8, 1.0, -1.0e8, 3.0]>'
// RUN: sed 's/dense<0.0>/dense<1.0>/' %s > %t && exits 1 passfuzz check %s %t --entry sum --arg 'dense<[1.0, 2.0, 3.0, 4.0]>'
// RUN: sed 's/return %ordered#1/return %payload/' %s > %t && exits 3 passfuzz check %s %t --entry ties --arg 'dense<[5, 5]>'
// RUN: sed 's/return %ordered#1/return %payload/' %s > %t && exits 1 passfuzz check %s %t --entry ties --arg 'dense<[5, 4]>'
// RUN: sed 's/return %quotient/return %n/' %s > %t && exits 3 passfuzz check %s %t --entry divide --arg 'dense<7>' --arg 'dense<0>'
// RUN: sed 's/return %quotient/return %n/' %s > %t && exits 1 passfuzz check %s %t --entry divide --arg 'dense<7>' --arg 'dense<2>'
// RUN: sed 's/return %gathered/return %list/' %s > %t && exits 3 passfuzz check %s %t --entry sorted --arg 'dense<[5, 6, 7]>' --arg 'dense<[2, 0, 1]>'
// RUN: sed 's/return %gathered/return %list/' %s > %t && exits 1 passfuzz check %s %t --entry sorted --arg 'dense<[5, 6, 7]>' --arg 'dense<[0, 0, 1]>'
// RUN: sed 's/return %overwritten/return %before/' %s > %t && exits 3 passfuzz check %s %t --entry overwrite --arg 'dense<2>' --arg 'dense<[1, 2, 1]>'
// RUN: sed 's/return %overwritten/return %before/' %s > %t && exits 1 passfuzz check %s %t --entry overwrite --arg 'dense<2>' --arg 'dense<[1, 1, 1]>'
// RUN: sed 's/}) {$/}) {unique_indices = true,/' %s > %t && exits 3 passfuzz check %t %s --entry overwrite --arg 'dense<2>' --arg 'dense<[1, 1, 1]>'
// RUN: sed 's/return %product/return %x/' %s > %t && exits 3 passfuzz check %s %t --entry rounded_dot --arg 'dense<3.0>'

func.func @sum(%x: tensor<4xf32>) -> tensor<f32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %backwards = stablehlo.reverse %x, dims = [0] : tensor<4xf32>
  %r = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @ties(%keys: tensor<2xi32>) -> tensor<2xi32> {
  %payload = stablehlo.iota dim = 0 : tensor<2xi32>
  %ordered:2 = "stablehlo.sort"(%keys, %payload) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  return %ordered#1 : tensor<2xi32>
}

func.func @divide(%n: tensor<i32>, %d: tensor<i32>) -> tensor<i32> {
  %quotient = stablehlo.divide %n, %d : tensor<i32>
  return %quotient : tensor<i32>
}

func.func @sorted(%list: tensor<3xi32>, %at: tensor<3xi32>) -> tensor<3xi32> {
  %gathered = "stablehlo.gather"(%list, %at) {
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1>, indices_are_sorted = true
  } : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %gathered : tensor<3xi32>
}

func.func @overwrite(%before: tensor<1xi32>, %updates: tensor<3xi32>) -> tensor<1xi32> {
  %at = stablehlo.constant dense<0> : tensor<3xi32>
  %overwritten = "stablehlo.scatter"(%before, %at, %updates) ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    stablehlo.return %new : tensor<i32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<1xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<1xi32>
  return %overwritten : tensor<1xi32>
}

func.func @rounded_dot(%x: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %product = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0], algorithm = <
    lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1,
    rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>
    : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %product : tensor<1x1xf32>
}
