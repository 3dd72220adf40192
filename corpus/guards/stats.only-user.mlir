// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-prepare-quantize
// pipeline: quant-prepare-quantize
// disabled-guard: stats.only-user
// entry: @main
// argument: dense<2.000000e+00> : tensor<3x3x1xf32>
// argument: dense<3> : tensor<2xi8>
// expected: dense<[[2.0, 2.0, 2.0], [2.0, 2.0, 2.0], [2.0, 2.0, 2.0]]> : tensor<3x3xf32>
// actual: dense<[[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 0.0]]> : tensor<3x3xf32>
// RUN: passfuzz replay %s --disable-guard stats.only-user
module {
  func.func @main(%arg0: tensor<3x3x1xf32>, %arg1: tensor<2xi8>) -> tensor<3x3xf32> {
    %0 = "quantization.stats"(%arg0) <{layerStats = dense<-7.500000e+00> : tensor<2xf32>}> : (tensor<3x3x1xf32>) -> tensor<3x3x1xf32>
    %1 = "tf.Reshape"(%0, %arg1) : (tensor<3x3x1xf32>, tensor<2xi8>) -> tensor<3x3xf32>
    %2 = "quantization.stats"(%1) <{layerStats = dense<1.280000e+02> : tensor<2xf32>}> : (tensor<3x3xf32>) -> tensor<3x3xf32>
    %3:4 = "tf.CustomAggregator"(%1) : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<f32>, tensor<f32>, tensor<0xi8>)
    return %2 : tensor<3x3xf32>
  }
}
