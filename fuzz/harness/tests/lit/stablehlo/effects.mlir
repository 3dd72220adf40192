// How often and in which order a region is applied to elements is free, so its effects prove nothing.
// RUN: exits 3 passfuzz check %s %s 2>&1 | FileCheck %s

// CHECK: undecided
func.func @main(%x: tensor<2xf32>, %init: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  %0 = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    "tf.AssignVariableOp"(%v, %b) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    stablehlo.return %a : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}
