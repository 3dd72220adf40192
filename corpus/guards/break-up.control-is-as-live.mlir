// passfuzz finding, format 1
// kind: wrong-result
// blame: break-up.island
// pipeline: tf-executor-break-up-islands
// disabled-guard: break-up.control-is-as-live
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<false> : tensor<i1>
// argument: dense<0> : tensor<2xi32>
// expected: dense<[0, 0]> : tensor<2xi32>
// actual: dense<0> : tensor<i32>
// RUN: passfuzz replay %s --disable-guard break-up.control-is-as-live
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<i1>, %arg2: tensor<*xi32>) -> tensor<*xi32> {
    %0 = tf_executor.graph {
      %1:3 = tf_executor.Switch %arg1, %arg1 : tensor<i1>
      %2:3 = tf_executor.island {
        tf_executor.yield %arg0, %1#1 : tensor<i32>, tensor<i1>
      }
      %3:2 = tf_executor.island wraps "tf.Identity"(%2#0) : (tensor<i32>) -> tensor<*xi32>
      %5:3 = tf_executor.Merge %arg2, %3#0 : tensor<*xi32>
      tf_executor.fetch %5#0 : tensor<*xi32>
    }
    return %0 : tensor<*xi32>
  }
}
