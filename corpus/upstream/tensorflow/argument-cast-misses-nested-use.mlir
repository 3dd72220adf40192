// passfuzz finding, format 1
// kind: dominance
// blame: quant-prepare-quantize: operand #N does not dominate this use
// tensorflow: func.func(quant-convert-tf-custom-aggregator-op-to-quant-stats,quant-prepare-quantize{post-training-quantize=true})
// contract: bounded
// expected: valid IR
// actual: operand #N does not dominate this use
// RUN: passfuzz replay %s --tensorflow 'func.func(quant-convert-tf-custom-aggregator-op-to-quant-stats,quant-prepare-quantize{post-training-quantize=true})'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A range spreads back to an argument from inside a region. A cast of the argument
//   is put in the function's block, where it does not dominate its use in that region.
// Confirmed: TensorFlow accepts the input, and its own verifier rejects the output.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<i1>, %arg2: tensor<1xi64>, %arg3: tensor<1xf32>) -> tensor<i1> {
    %0:2 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
      "tf.Yield"(%arg1, %arg3) : (tensor<i1>, tensor<1xf32>) -> ()
    }, {
      %1:4 = "tf.CustomAggregator"(%arg0) {calibration_method = 0 : i32, id = "range", max = 0.000000e+00 : f32, max_percentile = 0.000000e+00 : f32, min = 0.000000e+00 : f32, min_percentile = 0.000000e+00 : f32, num_bins = 0 : i32} : (tensor<1x1xf32>) -> (tensor<1x1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
      %2 = "tf.Reshape"(%1#0, %arg2) : (tensor<1x1xf32>, tensor<1xi64>) -> tensor<1xf32>
      %3:4 = "tf.CustomAggregator"(%2) {calibration_method = 0 : i32, id = "range", max = 0.000000e+00 : f32, max_percentile = 0.000000e+00 : f32, min = 0.000000e+00 : f32, min_percentile = 0.000000e+00 : f32, num_bins = 0 : i32} : (tensor<1xf32>) -> (tensor<1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
      %4:4 = "tf.CustomAggregator"(%3#0) {calibration_method = 0 : i32, id = "range", max = 0.000000e+00 : f32, max_percentile = 0.000000e+00 : f32, min = -1.000000e+00 : f32, min_percentile = 0.000000e+00 : f32, num_bins = 0 : i32} : (tensor<1xf32>) -> (tensor<1xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
      "tf.Yield"(%arg1, %4#0) : (tensor<i1>, tensor<1xf32>) -> ()
    }) : (tensor<i1>) -> (tensor<i1>, tensor<1xf32>)
    return %0#0 : tensor<i1>
  }
}
