// passfuzz finding, format 1
// kind: dominance
// blame: program-key.sink
// pipeline: tf-embedding-program-key
// disabled-guard: program-key.user-left-behind
// expected: valid IR
// actual: 'tf.AddV2' op operand #1 does not dominate this use
// RUN: passfuzz replay %s --disable-guard program-key.user-left-behind
module {
  func.func @main(%arg0: tensor<i8>) {
    "tf_device.launch"() <{device = "/job:worker/replica:0/task:0/device:CPU:0"}> ({
      %0 = "tf.Const"() <{value = dense<""> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
      %1 = "tf.SplitBatch"(%0) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>) -> tensor<i8>
      %2 = "tf.AddV2"(%arg0, %1) : (tensor<i8>, tensor<i8>) -> tensor<i8>
      tf_device.return
    }) : () -> ()
    %3:2 = "tf._TPUCompileMlir"() <{metadata = ""}> : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    return
  }
}
