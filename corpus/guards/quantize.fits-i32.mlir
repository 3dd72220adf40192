// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-quantize-composite-functions
// pipeline: quant-quantize-composite-functions
// disabled-guard: quantize.fits-i32
// entry: @main
// expected: dense<[[0.00392157]]> : tensor<1x1xf32>
// actual: dense<[[-128.0]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --disable-guard quantize.fits-i32
module {
  func.func @composite_matmul_with_bias_fn_3(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1xf32>) -> tensor<1x1xf32> {
    %0 = "tf.MatMul"(%arg0, %arg1) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %1 = "tf.BiasAdd"(%0, %arg2) : (tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
    return %1 : tensor<1x1xf32>
  }
  func.func @main() -> tensor<1x1xf32> {
    %0 = "tf.Const"() <{value = dense<-6.000000e+00> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %1 = "tf.Const"() <{value = dense<7.500000e+06> : tensor<1xf32>}> : () -> tensor<1xf32>
    %2 = "tf.PartitionedCall"(%0, %0, %1) <{f = @composite_matmul_with_bias_fn_3}> {_tfl_quant_trait = "fully_quantizable"} : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
    %3 = "quantization.stats"(%2) <{layerStats = dense<-1.000000e+00> : tensor<2xf32>}> : (tensor<1x1xf32>) -> tensor<1x1xf32>
    return %3 : tensor<1x1xf32>
  }
  func.func @quantize_i8(%arg0: tensor<*xf32>, %arg1: tensor<*xf32>, %arg2: tensor<*xi32>) -> tensor<*xi8> {
    %0 = "tf.Cast"(%arg0) : (tensor<*xf32>) -> tensor<*xi8>
    return %0 : tensor<*xi8>
  }
  func.func @dequantize_i8(%arg0: tensor<*xi8>, %arg1: tensor<*xf32>, %arg2: tensor<*xi32>) -> tensor<*xf32> {
    %0 = "tf.Cast"(%arg0) : (tensor<*xi8>) -> tensor<*xi32>
    %1 = "tf.Cast"(%0) : (tensor<*xi32>) -> tensor<*xf32>
    return %1 : tensor<*xf32>
  }
  func.func @quantized_matmul_with_bias_fn(%arg0: tensor<*xi8>, %arg1: tensor<*xi8>, %arg2: tensor<*xi32>, %arg3: tensor<*xf32>, %arg4: tensor<*xi32>, %arg5: tensor<*xf32>, %arg6: tensor<*xi32>, %arg7: tensor<*xf32>, %arg8: tensor<*xi32>, %arg9: tensor<*xf32>, %arg10: tensor<*xi32>) -> tensor<*xi8> {
    return %arg0 : tensor<*xi8>
  }
}
