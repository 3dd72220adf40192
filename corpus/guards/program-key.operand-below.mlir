// passfuzz finding, format 1
// kind: dominance
// blame: program-key.raise
// pipeline: tf-embedding-program-key
// disabled-guard: program-key.operand-below
// expected: valid IR
// actual: 'tf_device.replicate' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard program-key.operand-below
module {
  func.func @main() {
    %0 = "tf.Const"() <{value = dense<""> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
    "tf.SplitBatch"(%0) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>) -> ()
    %1 = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource<tensor<f32>>>
    tf_device.replicate(%1 as %arg0: tensor<!tf_type.resource<tensor<f32>>>) {n = 2 : i32} {
      %2:2 = "tf._TPUCompileMlir"() <{metadata = ""}> : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
      tf_device.return
    }
    return
  }
}
