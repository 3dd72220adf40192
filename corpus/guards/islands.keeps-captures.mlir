// passfuzz finding, format 1
// kind: wrong-result
// blame: islands.fuse
// pipeline: tf-executor-island-coarsening
// disabled-guard: islands.keeps-captures
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<2xi32>
// argument: dense<0> : tensor<i32>
// expected: dense<[0, 0]> : tensor<2xi32>
// actual: dense<0> : tensor<i32>
// RUN: passfuzz replay %s --disable-guard islands.keeps-captures
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<*xi32>, %arg2: tensor<i32>) -> tensor<*xi32> {
    %0 = tf_executor.graph {
      %1:4 = tf_executor._SwitchN %arg0, %arg0 of 3 : tensor<i32>
      %2:3 = tf_executor.island {
        tf_executor.yield %arg2, %1#2 : tensor<i32>, tensor<i32>
      }
      %3:2 = tf_executor.island wraps "tf.Identity"(%2#0) : (tensor<i32>) -> tensor<*xi32>
      %5:3 = tf_executor.Merge %arg1, %3#0 : tensor<*xi32>
      tf_executor.fetch %5#0 : tensor<*xi32>
    }
    return %0 : tensor<*xi32>
  }
}
