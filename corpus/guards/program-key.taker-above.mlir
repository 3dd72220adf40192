// passfuzz finding, format 1
// kind: dominance
// blame: program-key.rewire
// pipeline: tf-embedding-program-key
// disabled-guard: program-key.taker-above
// expected: valid IR
// actual: 'tf.SplitBatchInCsr' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard program-key.taker-above
module {
  func.func @main() {
    %0 = "tf.Const"() <{value = dense<""> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
    "tf.SplitBatchInCsr"(%0) {mini_batch_in_csr = ""} : (tensor<3x!tf_type.string>) -> ()
    %1:2 = "tf._TPUCompileMlir"() <{metadata = ""}> : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    return
  }
}
