// passfuzz finding, format 1
// kind: dominance
// blame: program-key.sink
// pipeline: tf-embedding-program-key
// disabled-guard: program-key.user-above
// expected: valid IR
// actual: 'tf.LogicalOr' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard program-key.user-above
module {
  func.func @main(%arg0: tensor<f32>) {
    %0 = "tf_device.launch"() <{device = "/job:worker/replica:0/task:0/device:CPU:0"}> ({
      %1 = "tf.Const"() <{value = dense<""> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
      %2 = "tf.SplitBatch"(%1) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>) -> tensor<f32>
      %3 = "tf.LessEqual"(%arg0, %2) : (tensor<f32>, tensor<f32>) -> tensor<i1>
      tf_device.return %3 : tensor<i1>
    }) : () -> tensor<i1>
    %4 = "tf.LogicalOr"(%0, %0) : (tensor<i1>, tensor<i1>) -> tensor<i1>
    %5:2 = "tf._TPUCompileMlir"() <{metadata = ""}> : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    return
  }
}
