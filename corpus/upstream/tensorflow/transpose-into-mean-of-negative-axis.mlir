// passfuzz finding, format 1
// kind: new-undefined
// blame: tf-move-transposes on tf.Mean, tf.Transpose
// tensorflow: func.func(tf-move-transposes{direction=end})
// entry: @main
// argument: dense<1.000000e+00> : tensor<2x3x4xf32>
// expected: dense<[1.0, 1.0, 1.0, 1.0]> : tensor<4xf32>
// actual: error in tf.Mean: dimension -356995392 is out of range for rank 3
// RUN: passfuzz replay %s --tensorflow 'func.func(tf-move-transposes{direction=end})'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The axes of a Mean are looked up in the permutation as they are. A negative one
//   reads outside it, so the new axis is whatever was in memory.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give ones before, and fail on the axis
//   after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<2x3x4xf32>) -> tensor<4xf32> {
    %0 = "tf.Const"() <{value = dense<[1, 0, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "tf.Transpose"(%arg0, %0) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<3x2x4xf32>
    %2 = "tf.Const"() <{value = dense<[-2, -3]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %3 = "tf.Mean"(%1, %2) <{keep_dims = false}> : (tensor<3x2x4xf32>, tensor<2xi32>) -> tensor<4xf32>
    return %3 : tensor<4xf32>
  }
}
