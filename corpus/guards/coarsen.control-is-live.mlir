// passfuzz finding, format 1
// kind: new-undefined
// blame: coarsen.gather-fetches
// pipeline: tf-executor-island-coarsening
// disabled-guard: coarsen.control-is-live
// entry: @main
// argument: dense<1> : tensor<i32>
// argument: dense<0> : tensor<1xi32>
// expected: dense<[0]> : tensor<1xi32>
// actual: error in tf_executor.fetch: operand #0 is dead
// RUN: passfuzz replay %s --disable-guard coarsen.control-is-live
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
    %0 = tf_executor.graph {
      %1:4 = tf_executor._SwitchN %arg0, %arg0 of 3 : tensor<i32>
      %2 = tf_executor.island {
        %3 = "tf.Identity"(%1#0) : (tensor<i32>) -> tensor<i32>
        tf_executor.yield
      }
      tf_executor.fetch %arg1, %2 : tensor<1xi32>, !tf_executor.control
    }
    return %0 : tensor<1xi32>
  }
}
