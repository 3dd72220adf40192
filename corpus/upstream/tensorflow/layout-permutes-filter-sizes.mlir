// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-layout-assignment
// tensorflow: func.func(tf-layout-assignment{force-data-format=NCHW})
// entry: @main
// argument: dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>
// argument: dense<3.0> : tensor<1x1x1x1xf32>
// expected: dense<[[[[3.0], [6.0]]]]> : tensor<1x1x2x1xf32>
// actual: error in tf.Conv2DBackpropFilter: the gradient is not of shape [1, 2, 1, 1]
// RUN: passfuzz replay %s --tensorflow 'func.func(tf-layout-assignment{force-data-format=NCHW})'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The filter sizes go through DataFormatVecPermute, although a filter is HWIO in
//   both data formats.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops: [3, 6] before; after, the kernel fails on the permuted sizes. NCHW ops, which
//   have no CPU kernels, were run in NHWC between transposes.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x1x1x2xf32>, %arg1: tensor<1x1x1x1xf32>) -> tensor<1x1x2x1xf32> {
    %0 = "tf.Const"() <{value = dense<[1, 1, 2, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tf.Conv2DBackpropFilter"(%arg0, %0, %arg1) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x1x1x2xf32>, tensor<4xi32>, tensor<1x1x1x1xf32>) -> tensor<1x1x2x1xf32>
    return %1 : tensor<1x1x2x1xf32>
  }
}
