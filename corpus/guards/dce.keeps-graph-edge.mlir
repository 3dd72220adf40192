// passfuzz finding, format 1
// kind: wrong-result
// blame: dce.erase
// pipeline: canonicalize
// disabled-guard: dce.keeps-graph-edge
// entry: @main
// argument: dense<0> : tensor<1xi32>
// argument: dense<true> : tensor<i1>
// argument: dense<4> : tensor<1xi32>
// expected: dense<[4]> : tensor<1xi32>
// actual: dense<[0]> : tensor<1xi32>
// RUN: passfuzz replay %s --disable-guard dce.keeps-graph-edge
module {
  func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<i1>, %arg2: tensor<1xi32>) -> tensor<1xi32> {
    %0 = tf_executor.graph {
      %1:3 = tf_executor.Switch %arg1, %arg1 : tensor<i1>
      %2:2 = tf_executor.island {
        %3 = "tf.Identity"(%1#0) : (tensor<i1>) -> tensor<i1>
        tf_executor.yield %arg0 : tensor<1xi32>
      }
      %4:3 = tf_executor.Merge %2#0, %arg2 : tensor<1xi32>
      tf_executor.fetch %4#0 : tensor<1xi32>
    }
    return %0 : tensor<1xi32>
  }
}
