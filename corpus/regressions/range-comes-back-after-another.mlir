// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-prepare-quantize
// pipeline: quant-prepare-quantize
// entry: @main
// argument: dense<-3.000000e+00> : tensor<1xf32>
// expected: dense<[-3.0]> : tensor<1xf32>
// actual: dense<[-2.9411764]> : tensor<1xf32>
// RUN: passfuzz replay %s
module {
  func.func @main(%arg0: tensor<1xf32>) -> tensor<1xf32> {
    %0 = "quantization.stats"(%arg0) <{layerStats = dense<[-7.500000e+00, 8.500000e+00]> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    %1 = "quantization.stats"(%0) <{layerStats = dense<[-7.500000e+00, 1.700000e+01]> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    %2 = "quantization.stats"(%1) <{layerStats = dense<[-7.500000e+00, 8.500000e+00]> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    %3 = "quantization.stats"(%2) <{layerStats = dense<-7.500000e+00> : tensor<2xf32>}> : (tensor<1xf32>) -> tensor<1xf32>
    return %3 : tensor<1xf32>
  }
}
