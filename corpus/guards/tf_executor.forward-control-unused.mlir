// passfuzz finding, format 1
// kind: dominance
// blame: tf_executor.bypass-forward
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: tf_executor.forward-control-unused
// expected: valid IR
// actual: 'tf_executor.island' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard tf_executor.forward-control-unused
module {
  func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island {
        tf_executor.yield %arg0 : tensor<1xi8>
      }
      %2 = tf_executor.island(%1#1) {
        tf_executor.yield
      }
      tf_executor.fetch %arg1, %2 : tensor<1xi8>, !tf_executor.control
    }
    return %0 : tensor<1xi8>
  }
}
