// passfuzz finding, format 1
// kind: new-undefined
// blame: islands.fuse
// pipeline: tf-executor-island-coarsening
// disabled-guard: coarsen.live-together
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<i32>
// expected: dense<0> : tensor<i32>
// actual: error in tf_executor.fetch: operand #0 is dead
// RUN: passfuzz replay %s --disable-guard coarsen.live-together
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>) -> tensor<i32> {
    %0 = tf_executor.graph {
      %1:4 = tf_executor._SwitchN %arg0, %arg0 of 3 : tensor<i32>
      %2 = tf_executor.island {
        tf_executor.yield
      }
      %3 = tf_executor.island(%2) {
        %4 = "tf.Identity"(%1#2) : (tensor<i32>) -> tensor<i32>
        tf_executor.yield
      }
      tf_executor.fetch %arg1, %2 : tensor<i32>, !tf_executor.control
    }
    return %0 : tensor<i32>
  }
}
