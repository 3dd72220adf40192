// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-resource-op-lifting-for-main-function on tf.AssignAddVariableOp, tf.AssignVariableOp, tf.MlirLocalVarOp
// tensorflow: tf-resource-op-lifting-for-main-function
// entry: @main
// argument: dense<1.000000e+00> : tensor<f32>
// expected: dense<1.0> : tensor<f32>
// actual: error in tf.AssignAddVariableOp: the variable is not set
// RUN: passfuzz replay %s --tensorflow tf-resource-op-lifting-for-main-function
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A write to a local variable is erased because another follows, although a
//   tf.AssignAddVariableOp between them reads it.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give 1 before, and fail on the unset
//   variable after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<f32>) -> tensor<f32> {
    %0 = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<f32>>>
    "tf.AssignVariableOp"(%0, %arg0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    "tf.AssignAddVariableOp"(%0, %arg0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    "tf.AssignVariableOp"(%0, %arg0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return %arg0 : tensor<f32>
  }
}
