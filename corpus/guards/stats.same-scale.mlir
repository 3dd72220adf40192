// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-remove-redundant-stats
// pipeline: quant-remove-redundant-stats
// disabled-guard: stats.same-scale
// expected: 3 stats ops, and number 3 is dense<0.000000e+00> : tensor<2xf32> after 0 other ops
// actual: 2 stats ops
// RUN: passfuzz replay %s --disable-guard stats.same-scale
module {
  func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<!tf_type.resource<tensor<f32>>>) {
    %0 = "quantization.stats"(%arg0) <{layerStats = dense<0.000000e+00> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    %1 = "quantization.stats"(%0) <{layerStats = dense<0.000000e+00> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    %2 = "quantization.stats"(%1) <{layerStats = dense<0.000000e+00> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    return
  }
}
