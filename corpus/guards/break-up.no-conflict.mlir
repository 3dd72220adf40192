// passfuzz finding, format 1
// kind: wrong-result
// blame: break-up.island
// pipeline: tf-executor-break-up-islands
// disabled-guard: break-up.no-conflict
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<6> : tensor<i8>
// expected: dense<0> : tensor<i8>, variable 0 = dense<6> : tensor<i8>
// actual: dense<0> : tensor<i8>, variable 0 = dense<0> : tensor<i8>
// RUN: passfuzz replay %s --disable-guard break-up.no-conflict
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<!tf_type.resource<tensor<i8>>>, %arg2: tensor<i8>) -> tensor<i8> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island {
        "tf.AssignVariableOp"(%arg1, %arg2) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
        "tf.AssignSubVariableOp"(%arg1, %arg0) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
        tf_executor.yield %arg0 : tensor<i8>
      }
      tf_executor.fetch %1#0 : tensor<i8>
    }
    return %0 : tensor<i8>
  }
}
