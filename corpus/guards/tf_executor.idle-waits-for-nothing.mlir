// passfuzz finding, format 1
// kind: race
// blame: tf_executor.drop-idle-node
// pipeline: canonicalize
// disabled-guard: tf_executor.idle-waits-for-nothing
// entry: @main
// argument: dense<0> : tensor<i8>
// expected: tf.UnknownEffect(), variable 0 = dense<0> : tensor<i8>
// actual: race in tf.ReadVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --disable-guard tf_executor.idle-waits-for-nothing
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>) {
    tf_executor.graph {
      %0 = tf_executor.island wraps "tf.UnknownEffect"() : () -> ()
      %1 = tf_executor.island(%0) {
        tf_executor.yield
      }
      %2:2 = tf_executor.island(%1) wraps "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i8>
      %4 = tf_executor.ControlTrigger %0, %2#1
      tf_executor.fetch %4 : !tf_executor.control
    }
    return
  }
}
