// passfuzz finding, format 1
// kind: invalid-ir
// blame: prune.graph
// pipeline: tf-executor-graph-pruning
// disabled-guard: prune.not-needed
// expected: valid IR
// actual: 'tf_executor.NextIteration.Source' op needs one use of its token, by a Sink of the same graph
// RUN: passfuzz replay %s --disable-guard prune.not-needed
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>) {
    tf_executor.graph {
      %0:3 = tf_executor.NextIteration.Source : tensor<i8>
      tf_executor.NextIteration.Sink[%0#1] %0#0 : tensor<i8>
      tf_executor.fetch %0#2 : !tf_executor.control
    }
    return
  }
}
