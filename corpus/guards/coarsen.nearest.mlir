// passfuzz finding, format 1
// kind: order
// blame: islands.arrange
// pipeline: tf-executor-island-coarsening
// disabled-guard: coarsen.nearest
// expected: valid IR
// actual: 'tf_executor.ControlTrigger' op operand #0 breaks the topological order of its graph
// RUN: passfuzz replay %s --disable-guard coarsen.nearest
module {
  func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island {
        tf_executor.yield %arg0 : tensor<1xi8>
      }
      %2 = tf_executor.ControlTrigger %1#1
      tf_executor.fetch %1#0, %2 : tensor<1xi8>, !tf_executor.control
    }
    return %0 : tensor<1xi8>
  }
}
