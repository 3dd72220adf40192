// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on tf.AssignVariableOp, tf.Case
// tensorflow: func.func(canonicalize)
// entry: @main
// argument: dense<0> : tensor<1x1xi8>
// expected: variable 0 = dense<[[-2]]> : tensor<1x1xi8>
// actual: variable 0 = dense<[[0]]> : tensor<1x1xi8>
// RUN: passfuzz replay %s --tensorflow 'func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A stateful tf.Case with a constant index becomes a tf.PartitionedCall, which
//   counts as pure. With no used result it is erased, and the branch's effects with it.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give the variable -2 before, and leave it
//   0 after.
// Status: No public report found.
module {
  func.func @branch2(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>) {
    %0 = "tf.Const"() <{value = dense<-2> : tensor<1x1xi8>}> : () -> tensor<1x1xi8>
    "tf.AssignVariableOp"(%arg0, %0) : (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<1x1xi8>) -> ()
    return
  }
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    "tf.Case"(%0, %arg0) <{branches = [@branch2], is_stateless = false}> : (tensor<i32>, tensor<!tf_type.resource<tensor<1x1xi8>>>) -> ()
    return
  }
}
