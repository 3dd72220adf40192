// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-move-transposes
// tensorflow: func.func(tf-move-transposes{direction=end})
// entry: @main
// argument: dense<[[[0.0, 1.0], [2.0, 3.0]]]> : tensor<1x2x2xf32>
// expected: dense<[[0.0, 2.0], [1.0, 3.0]]> : tensor<2x2xf32>
// actual: dense<[[0.0, 1.0], [2.0, 3.0]]> : tensor<2x2xf32>
// RUN: passfuzz replay %s --tensorflow 'func.func(tf-move-transposes{direction=end})'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The transpose is folded into the Mean, whose axes are mapped, and is not applied
//   to the dimensions that remain.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops: [[0, 2], [1, 3]] before and [[0, 1], [2, 3]] after.
// Status: Known to this project before the campaign that found it again.
module {
  func.func @main(%arg0: tensor<1x2x2xf32>) -> tensor<2x2xf32> {
    %0 = "tf.Const"() <{value = dense<[0, 2, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "tf.Transpose"(%arg0, %0) : (tensor<1x2x2xf32>, tensor<3xi32>) -> tensor<1x2x2xf32>
    %2 = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tf.Mean"(%1, %2) <{keep_dims = false}> : (tensor<1x2x2xf32>, tensor<1xi32>) -> tensor<2x2xf32>
    return %3 : tensor<2x2xf32>
  }
}
