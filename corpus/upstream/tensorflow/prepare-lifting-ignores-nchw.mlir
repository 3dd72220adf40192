// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-prepare-lifting on tf.AddV2, tf.BiasAdd
// tensorflow: func.func(quant-prepare-lifting)
// entry: @main
// argument: dense<0.000000e+00> : tensor<1x2x1x2xf32>
// expected: dense<[[[[2.0, 3.0]], [[3.0, 4.0]]]]> : tensor<1x2x1x2xf32>
// actual: dense<[[[[2.0, 2.0]], [[4.0, 4.0]]]]> : tensor<1x2x1x2xf32>
// RUN: passfuzz replay %s --tensorflow 'func.func(quant-prepare-lifting)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: An addition along the last dimension is merged into a bias along the channels of
//   NCHW. A batch normalization in NCHW is likewise taken for NHWC.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give [2, 3], [3, 4] before and [2, 2],
//   [4, 4] after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x2x1x2xf32>) -> tensor<1x2x1x2xf32> {
    %0 = "tf.Const"() <{value = dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %1 = "tf.BiasAdd"(%arg0, %0) <{data_format = "NCHW"}> : (tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x1x2xf32>
    %2 = "tf.AddV2"(%1, %0) : (tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x1x2xf32>
    return %2 : tensor<1x2x1x2xf32>
  }
}
