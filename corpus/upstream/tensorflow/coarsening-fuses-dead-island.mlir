// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-executor-island-coarsening on tf.Identity, tf_executor._SwitchN, tf_executor.graph, tf_executor.island
// tensorflow: func.func(tf-executor-island-coarsening)
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<2xi32>
// expected: no results or effects
// actual: error in tf_executor.fetch: operand #0 is dead
// RUN: passfuzz replay %s --tensorflow 'func.func(tf-executor-island-coarsening)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: An island that is dead unless the index picks output 2 is fused with the one
//   that forwards the fetched data, so that data is dead too.
// Confirmed: In the output that TensorFlow prints from Python, one island both captures output 2 of
//   the _SwitchN and yields the fetched value.
// Status: Known, as in the test example coarsen-deadness.
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<*xi32>) {
    %0 = tf_executor.graph {
      %1:4 = tf_executor._SwitchN %arg0, %arg0 of 3 : tensor<i32>
      %2 = tf_executor.island {
        %3 = "tf.Identity"(%1#2) : (tensor<i32>) -> tensor<i32>
        tf_executor.yield
      }
      tf_executor.fetch %arg1, %2 : tensor<*xi32>, !tf_executor.control
    }
    return
  }
}
