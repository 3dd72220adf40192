// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-quantize-composite-functions
// tensorflow: func.func(quant-convert-tf-custom-aggregator-op-to-quant-stats),quant-insert-quantized-functions,quant-quantize-composite-functions,symbol-dce
// contract: bounded
// entry: @main
// argument: dense<1.0> : tensor<1xf32>
// expected: dense<[1.0, 2.0]> : tensor<2xf32>
// actual: dense<[-1.7647059, 2.0]> : tensor<2xf32>
// RUN: passfuzz replay %s --tensorflow 'func.func(quant-convert-tf-custom-aggregator-op-to-quant-stats),quant-insert-quantized-functions,quant-quantize-composite-functions,symbol-dce'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The input is quantized to one range and padded as integers, and the result is
//   dequantized with another, with no requantization between them.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops: [1, 2] before and [-1.76, 2] after, where a step is 0.08.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1xf32>) -> tensor<2xf32> {
    %0:4 = "tf.CustomAggregator"(%arg0) {calibration_method = 1 : i32, id = "range", max = 17.0 : f32, max_percentile = 0.0 : f32, min = -5.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<1xf32>) -> (tensor<1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
    %1:4 = "tf.CustomAggregator"(%0#0) {calibration_method = 1 : i32, id = "range", max = 8.5 : f32, max_percentile = 0.0 : f32, min = -11.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<1xf32>) -> (tensor<1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
    %2:4 = "tf.CustomAggregator"(%1#0) {calibration_method = 1 : i32, id = "range", max = 10.0 : f32, max_percentile = 0.0 : f32, min = -11.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<1xf32>) -> (tensor<1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
    %3 = "tf.Const"() <{value = dense<[[0, 1]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
    %4 = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
    %5 = "tf.PadV2"(%2#0, %3, %4) : (tensor<1xf32>, tensor<1x2xi32>, tensor<f32>) -> tensor<2xf32>
    %6:4 = "tf.CustomAggregator"(%5) {calibration_method = 1 : i32, id = "range", max = 4.0 : f32, max_percentile = 0.0 : f32, min = -11.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<2xf32>) -> (tensor<2xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
    return %6#0 : tensor<2xf32>
  }
}
