// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-prepare-quantize
// pipeline: quant-prepare-quantize
// disabled-guard: stats.one-float-operand
// entry: @main
// argument: dense<false> : tensor<i1>
// argument: dense<9.000000e+00> : tensor<2x1xf32>
// expected: dense<[[9.0], [9.0]]> : tensor<2x1xf32>
// actual: dense<[[0.0], [0.0]]> : tensor<2x1xf32>
// RUN: passfuzz replay %s --disable-guard stats.one-float-operand
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<2x1xf32>) -> tensor<2x1xf32> {
    %0 = "quantization.stats"(%arg1) <{layerStats = dense<-5.000000e-01> : tensor<2xf32>}> : (tensor<2x1xf32>) -> tensor<2x1xf32>
    %1 = "tf.SelectV2"(%arg0, %arg1, %0) : (tensor<i1>, tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
    %2 = "quantization.stats"(%1) <{layerStats = dense<7.300000e+01> : tensor<2xf32>}> : (tensor<2x1xf32>) -> tensor<2x1xf32>
    return %2 : tensor<2x1xf32>
  }
}
