// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-layout-assignment
// tensorflow: func.func(tf-layout-assignment{force-data-format=NCHW})
// entry: @main
// argument: dense<1.0> : tensor<1x1xf32>
// argument: dense<2.0> : tensor<1xf32>
// expected: dense<[[3.0]]> : tensor<1x1xf32>
// actual: error in tf.Transpose: dimension 3 is out of range for rank 2
// RUN: passfuzz replay %s --tensorflow 'func.func(tf-layout-assignment{force-data-format=NCHW})'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The unranked input gets a transpose of four dimensions, although BiasAdd takes
//   any rank from 2 on.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops: 3 before; after, the Transpose fails.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1xf32>) -> tensor<*xf32> {
    %0 = "tf.Cast"(%arg0) : (tensor<1x1xf32>) -> tensor<*xf32>
    %1 = "tf.BiasAdd"(%0, %arg1) : (tensor<*xf32>, tensor<1xf32>) -> tensor<*xf32>
    return %1 : tensor<*xf32>
  }
}
