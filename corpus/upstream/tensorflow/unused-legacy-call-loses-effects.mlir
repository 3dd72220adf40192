// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on tf.AssignVariableOp, tf.LegacyCall
// tensorflow: func.func(canonicalize)
// entry: @main
// argument: dense<1> : tensor<i32>
// argument: dense<0> : tensor<i32>
// expected: variable 0 = dense<1> : tensor<i32>
// actual: variable 0 = dense<0> : tensor<i32>
// RUN: passfuzz replay %s --tensorflow 'func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A tf.LegacyCall counts as pure whatever it calls. With no used result it is
//   erased, and its callee's write with it.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give the variable 1 before, and leave it
//   0 after.
// Status: No public report found.
module {
  func.func @write(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) {
    "tf.AssignVariableOp"(%arg1, %arg0) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    return
  }
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) {
    "tf.LegacyCall"(%arg0, %arg1) <{f = @write}> : (tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>) -> ()
    return
  }
}
