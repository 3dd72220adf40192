// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-move-transposes
// tensorflow: func.func(tf-move-transposes{direction=end})
// entry: @main
// argument: dense<[[[[1.0], [2.0]]]]> : tensor<1x1x2x1xf32>
// expected: dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>
// actual: error in tf.MaxPool: a tensor<1x1x1x1xf32> is not a tensor<1x1x2x1xf32>
// RUN: passfuzz replay %s --tensorflow 'func.func(tf-move-transposes{direction=end})'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The MaxPool becomes NHWC with a permuted window and strides, but its
//   explicit_paddings stay in NCHW order, so they pad the channels.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops: [1, 2] before; after, the kernel refuses padding in the depth dimension. NCHW
//   ops, which have no CPU kernels, were run in NHWC between transposes.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x1x2x1xf32>) -> tensor<1x1x1x2xf32> {
    %0 = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tf.Transpose"(%arg0, %0) : (tensor<1x1x2x1xf32>, tensor<4xi32>) -> tensor<1x1x1x2xf32>
    %2 = "tf.MaxPool"(%1) <{data_format = "NCHW", explicit_paddings = [0, 0, 0, 0, 0, 0, 1, 0], ksize = [1, 1, 1, 2], padding = "EXPLICIT", strides = [1, 1, 1, 1]}> : (tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
    return %2 : tensor<1x1x1x2xf32>
  }
}
