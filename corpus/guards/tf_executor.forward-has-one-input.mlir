// passfuzz finding, format 1
// kind: race
// blame: tf_executor.bypass-forward
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: tf_executor.forward-has-one-input
// entry: @main
// argument: dense<0> : tensor<1xi8>
// argument: dense<0> : tensor<1xi8>
// expected: tf.UnknownEffect(), variable 0 = dense<[0]> : tensor<1xi8>
// actual: race in tf.AssignVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --disable-guard tf_executor.forward-has-one-input
module {
  func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<!tf_type.resource<tensor<1xi8>>>) {
    tf_executor.graph {
      %0 = tf_executor.island wraps "tf.UnknownEffect"() : () -> ()
      %1:2 = tf_executor.island(%0) {
        tf_executor.yield %arg0 : tensor<1xi8>
      }
      %2 = tf_executor.island wraps "tf.AssignVariableOp"(%arg1, %1#0) : (tensor<!tf_type.resource<tensor<1xi8>>>, tensor<1xi8>) -> ()
      tf_executor.fetch %0, %2 : !tf_executor.control, !tf_executor.control
    }
    return
  }
}
