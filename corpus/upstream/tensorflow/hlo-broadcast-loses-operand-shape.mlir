// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-legalize-hlo on stablehlo.broadcast
// tensorflow: stablehlo-legalize-to-hlo,tf-legalize-hlo
// entry: @main
// argument: dense<[1, 2, 3]> : tensor<3xi32>
// expected: dense<[[1, 2, 3], [1, 2, 3]]> : tensor<2x3xi32>
// actual: error in tf.BroadcastTo: cannot broadcast [3] to [2]
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,tf-legalize-hlo'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The sizes of a broadcast are only the new leading dimensions, but they become
//   the whole shape of a tf.BroadcastTo.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives two rows before, and
//   TensorFlow's BroadcastTo fails after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<3xi32>) -> tensor<2x3xi32> {
    %0 = stablehlo.broadcast %arg0, sizes = [2] : (tensor<3xi32>) -> tensor<2x3xi32>
    return %0 : tensor<2x3xi32>
  }
}
