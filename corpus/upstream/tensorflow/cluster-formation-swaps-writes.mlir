// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-device-cluster-formation on tf.AssignVariableOp, tf.Neg
// tensorflow: tf-device-cluster-formation
// entry: @main
// argument: dense<1> : tensor<i32>
// argument: dense<0> : tensor<i32>
// expected: variable 0 = dense<1> : tensor<i32>
// actual: variable 0 = dense<-1> : tensor<i32>
// RUN: passfuzz replay %s --tensorflow tf-device-cluster-formation
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: Ops that use a result of the cluster move below it, past later ops with effects.
//   Two writes to one variable change places.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give the variable 1 before and -1 after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) {
    %0 = "tf.Neg"(%arg0) {device = "/device:CPU:0"} : (tensor<i32>) -> tensor<i32>
    "tf.AssignVariableOp"(%arg1, %0) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    "tf.AssignVariableOp"(%arg1, %arg0) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    %1 = "tf.Neg"(%arg0) {device = "/device:CPU:0"} : (tensor<i32>) -> tensor<i32>
    return
  }
}
