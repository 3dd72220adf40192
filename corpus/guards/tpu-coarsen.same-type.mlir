// passfuzz finding, format 1
// kind: invalid-ir
// blame: tpu-coarsen.erase-identities
// pipeline: tf-executor-tpu-v1-island-coarsening
// disabled-guard: tpu-coarsen.same-type
// expected: valid IR
// actual: 'tf_executor.island' op needs (tensor<*xi8>) as the yielded values, but got (tensor<i8>)
// RUN: passfuzz replay %s --disable-guard tpu-coarsen.same-type
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>, %arg1: tensor<i8>) {
    tf_executor.graph {
      %0:2 = tf_executor.island {
        %1 = "tf.Identity"(%arg1) : (tensor<i8>) -> tensor<*xi8>
        "tf.AssignSubVariableOp"(%arg0, %arg1) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
        tf_executor.yield %1 : tensor<*xi8>
      }
      tf_executor.fetch
    }
    return
  }
}
