// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-executor-tpu-v1-island-coarsening on tf.AssignSubVariableOp, tf.AssignVariableOp, tf.Maximum, tf.VarHandleOp, tf_executor.graph, tf_executor.island
// tensorflow: tf-executor-tpu-v1-island-coarsening
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: variable \'/\' = dense<0> : tensor<i8>
// actual: error in tf.AssignSubVariableOp: the variable is not set
// RUN: passfuzz replay %s --tensorflow tf-executor-tpu-v1-island-coarsening
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The fused island keeps only the control operands of its first member, so the
//   update no longer waits for the assignment.
// Confirmed: After this pass and tf-executor-break-up-islands, rebuilt as a GraphDef, a Session
//   fails in AssignSubVariableOp. The input runs.
// Status: Known, as in the test example tpu-v1-lost-control-edge.
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>) {
    tf_executor.graph {
      %0:2 = tf_executor.island wraps "tf.Maximum"(%arg0, %arg0) {_xla_compile_device_type = "TPU"} : (tensor<i8>, tensor<i8>) -> tensor<i8>
      %2:2 = tf_executor.island wraps "tf.VarHandleOp"() : () -> tensor<!tf_type.resource<tensor<i8>>>
      %4 = tf_executor.island wraps "tf.AssignVariableOp"(%2#0, %arg1) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      %5 = tf_executor.island(%4) wraps "tf.AssignSubVariableOp"(%2#0, %0#0) {_xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      tf_executor.fetch %5 : !tf_executor.control
    }
    return
  }
}
