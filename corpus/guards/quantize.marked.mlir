// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-quantize-composite-functions
// pipeline: quant-quantize-composite-functions
// disabled-guard: quantize.marked
// entry: @main
// expected: dense<[[[[-8.0]]], [[[-8.0]]]]> : tensor<2x1x1x1xf32>
// actual: dense<[[[[-128.0]]], [[[-128.0]]]]> : tensor<2x1x1x1xf32>
// RUN: passfuzz replay %s --disable-guard quantize.marked
module {
  func.func @composite_conv2d_with_relu6_fn_4(%arg0: tensor<2x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>) -> tensor<2x1x1x1xf32> {
    return %arg0 : tensor<2x1x1x1xf32>
  }
  func.func @main() -> tensor<2x1x1x1xf32> {
    %0 = arith.constant dense<-8.000000e+00> : tensor<2x1x1x1xf32>
    %1 = "tf.Const"() <{value = dense<-1.250000e+00> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %2 = "tf.PartitionedCall"(%0, %1) <{f = @composite_conv2d_with_relu6_fn_4}> : (tensor<2x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<2x1x1x1xf32>
    %3 = "quantization.stats"(%2) <{layerStats = dense<-5.000000e-01> : tensor<2xf32>}> : (tensor<2x1x1x1xf32>) -> tensor<2x1x1x1xf32>
    return %3 : tensor<2x1x1x1xf32>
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
  func.func @quantized_conv2d_with_relu6_fn(%arg0: tensor<*xi8>, %arg1: tensor<*xi8>, %arg2: tensor<*xf32>, %arg3: tensor<*xi32>, %arg4: tensor<*xf32>, %arg5: tensor<*xi32>, %arg6: tensor<*xf32>, %arg7: tensor<*xi32>) -> tensor<*xi8> {
    return %arg0 : tensor<*xi8>
  }
}
