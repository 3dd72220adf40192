// passfuzz finding, format 1
// kind: race
// blame: break-up.island
// pipeline: tf-executor-break-up-islands
// disabled-guard: break-up.waits-for-inputs
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: tf.UnknownEffect(), variable 0 = dense<0> : tensor<i8>
// actual: race in tf.ReadVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --disable-guard break-up.waits-for-inputs
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>, %arg1: tensor<i8>) {
    tf_executor.graph {
      %0 = tf_executor.island wraps "tf.UnknownEffect"() : () -> ()
      %1:2 = tf_executor.island(%0) {
        tf_executor.yield %arg1 : tensor<i8>
      }
      %2:2 = tf_executor.island {
        %3 = "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i8>
        tf_executor.yield %1#0 : tensor<i8>
      }
      %4:2 = tf_executor.island {
        tf_executor.yield %2#0 : tensor<i8>
      }
      tf_executor.fetch %4#1 : !tf_executor.control
    }
    return
  }
}
