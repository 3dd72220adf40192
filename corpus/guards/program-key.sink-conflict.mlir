// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-embedding-program-key
// pipeline: tf-embedding-program-key
// disabled-guard: program-key.sink-conflict
// entry: @main
// expected: tf.SplitBatch(), tf.UnknownEffect()
// actual: tf.UnknownEffect(), tf.SplitBatch()
// RUN: passfuzz replay %s --disable-guard program-key.sink-conflict
module {
  func.func @main() {
    "tf_device.launch"() <{device = "/job:worker/replica:0/task:0/device:CPU:0"}> ({
      %0 = "tf.Const"() <{value = dense<""> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
      "tf.SplitBatch"(%0) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>) -> ()
      tf_device.return
    }) : () -> ()
    "tf.UnknownEffect"() : () -> ()
    %1:2 = "tf._TPUCompileMlir"() <{metadata = ""}> : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    return
  }
}
