// passfuzz finding, format 1
// kind: wrong-result
// blame: break-up.island
// pipeline: tf-executor-break-up-islands
// disabled-guard: break-up.output-is-last
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<127> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: variable 0 = dense<127> : tensor<i8>
// actual: variable 0 = dense<0> : tensor<i8>
// RUN: passfuzz replay %s --disable-guard break-up.output-is-last
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>, %arg1: tensor<i8>, %arg2: tensor<i8>) {
    tf_executor.graph {
      %0 = tf_executor.island wraps "tf.AssignAddVariableOp"(%arg0, %arg1) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      %1:2 = tf_executor.island(%0) {
        tf_executor.yield %arg2 : tensor<i8>
      }
      %2 = tf_executor.island wraps "tf.AssignSubVariableOp"(%arg0, %1#0) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      tf_executor.fetch %2 : !tf_executor.control
    }
    return
  }
}
