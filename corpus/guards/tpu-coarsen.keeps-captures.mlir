// passfuzz finding, format 1
// kind: wrong-result
// blame: tpu-coarsen.erase-identities
// pipeline: tf-executor-tpu-v1-island-coarsening
// disabled-guard: tpu-coarsen.keeps-captures
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<6> : tensor<i32>
// argument: dense<false> : tensor<i1>
// expected: dense<6> : tensor<i32>, the same first 1 effects
// actual: dense<0> : tensor<i32>, the same first 1 effects
// RUN: passfuzz replay %s --disable-guard tpu-coarsen.keeps-captures
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i32>>>, %arg1: tensor<i32>, %arg2: tensor<i1>) -> tensor<i32> {
    %0 = tf_executor.graph {
      %1:3 = tf_executor.Switch %arg2, %arg2 : tensor<i1>
      %2:2 = tf_executor.island {
        %3 = "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
        %4 = "tf.Identity"(%1#1) : (tensor<i1>) -> tensor<i1>
        tf_executor.yield %3 : tensor<i32>
      }
      %5:3 = tf_executor.Merge %arg1, %2#0 : tensor<i32>
      tf_executor.fetch %5#0 : tensor<i32>
    }
    return %0 : tensor<i32>
  }
}
