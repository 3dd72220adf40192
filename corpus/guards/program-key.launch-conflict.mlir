// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-embedding-program-key
// pipeline: tf-embedding-program-key
// disabled-guard: program-key.launch-conflict
// entry: @main
// expected: tf.SplitBatch()
// actual: error in tf.ReadVariableOp: the variable is not set
// RUN: passfuzz replay %s --disable-guard program-key.launch-conflict
module {
  func.func @main() {
    "tf_device.launch"() <{device = "/job:worker/replica:0/task:0/device:CPU:0"}> ({
      %0 = "tf.Const"() <{value = dense<""> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
      %1 = "tf.SplitBatch"(%0) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>) -> tensor<i8>
      %2 = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<i8>>>
      "tf.AssignVariableOp"(%2, %1) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      %3 = "tf.ReadVariableOp"(%2) : (tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i8>
      tf_device.return
    }) : () -> ()
    %4:2 = "tf._TPUCompileMlir"() <{metadata = ""}> : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    return
  }
}
