// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-quantize-composite-functions
// tensorflow: func.func(quant-convert-tf-custom-aggregator-op-to-quant-stats),quant-insert-quantized-functions,quant-quantize-composite-functions,symbol-dce
// contract: bounded
// entry: @main
// argument: dense<-1.0> : tensor<1x1xf32>
// expected: dense<[[-1000001.0]]> : tensor<1x1xf32>
// actual: dense<[[129411.766]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --tensorflow 'func.func(quant-convert-tf-custom-aggregator-op-to-quant-stats),quant-insert-quantized-functions,quant-quantize-composite-functions,symbol-dce'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The bias saturates to the least i32, and adding a negative product wraps the sum
//   around.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops: -1000001 before and +129411.77 after, both within the recorded range.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x1xf32>) -> tensor<1x1xf32> {
    %0:4 = "tf.CustomAggregator"(%arg0) {calibration_method = 1 : i32, id = "range", max = 1.0 : f32, max_percentile = 0.0 : f32, min = -1.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<1x1xf32>) -> (tensor<1x1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
    %1 = "tf.Const"() <{value = dense<1.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %2 = "tf.Const"() <{value = dense<-1.0e6> : tensor<1xf32>}> : () -> tensor<1xf32>
    %3 = "tf.PartitionedCall"(%0#0, %1, %2) <{f = @composite_matmul_with_bias_fn_1}> {_tfl_quant_trait = "fully_quantizable"} : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
    %4:4 = "tf.CustomAggregator"(%3) {calibration_method = 1 : i32, id = "range", max = 1.1e6 : f32, max_percentile = 0.0 : f32, min = -1.1e6 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<1x1xf32>) -> (tensor<1x1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
    return %4#0 : tensor<1x1xf32>
  }
  func.func private @composite_matmul_with_bias_fn_1(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1xf32>) -> tensor<1x1xf32> attributes {tf_quant.composite_function} {
    %0 = "tf.MatMul"(%arg0, %arg1) <{transpose_a = false, transpose_b = false}> {attr_map = "0:transpose_a,1:transpose_b"} : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %1 = "tf.BiasAdd"(%0, %arg2) : (tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
    return %1 : tensor<1x1xf32>
  }
}
