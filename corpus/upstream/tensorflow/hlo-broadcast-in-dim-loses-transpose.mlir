// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-legalize-hlo on stablehlo.broadcast_in_dim
// tensorflow: stablehlo-legalize-to-hlo,tf-legalize-hlo
// entry: @main
// argument: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
// expected: dense<[[1, 3], [2, 4]]> : tensor<2x2xi32>
// actual: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,tf-legalize-hlo'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A broadcast_in_dim that permutes becomes a tf.BroadcastTo, with no transpose.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives [[1, 3], [2, 4]]
//   before, and TensorFlow's kernels give [[1, 2], [3, 4]] after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<2x2xi32>) -> tensor<2x2xi32> {
    %0 = stablehlo.broadcast_in_dim %arg0, dims = [1, 0] : (tensor<2x2xi32>) -> tensor<2x2xi32>
    return %0 : tensor<2x2xi32>
  }
}
