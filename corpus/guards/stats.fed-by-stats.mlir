// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-remove-redundant-stats
// pipeline: quant-remove-redundant-stats
// disabled-guard: stats.fed-by-stats
// expected: 1 stats ops, and number 1 is dense<0.000000e+00> : tensor<2xf32> after 1 other ops
// actual: 0 stats ops
// RUN: passfuzz replay %s --disable-guard stats.fed-by-stats
module {
  func.func @main(%arg0: tensor<2x1x1x2xf32>) -> tensor<2x2xf32> {
    %0 = "tf.Squeeze"(%arg0) : (tensor<2x1x1x2xf32>) -> tensor<2x2xf32>
    %1 = "quantization.stats"(%0) <{layerStats = dense<0.000000e+00> : tensor<2xf32>}> : (tensor<2x2xf32>) -> tensor<2x2xf32>
    return %1 : tensor<2x2xf32>
  }
}
