// RUN: passfuzz opt %s --pass-pipeline=quant-insert-quantized-functions,quant-quantize-composite-functions,symbol-dce | FileCheck %s --check-prefixes=CHECK,TF
// RUN: passfuzz opt %s '--pass-pipeline=quant-insert-quantized-functions,quant-quantize-composite-functions{target-opset=XLA},symbol-dce' | FileCheck %s --check-prefixes=CHECK,XLA
// RUN: passfuzz check %s --pipeline 'quant-insert-quantized-functions,quant-quantize-composite-functions{target-opset=XLA}'
// RUN: not passfuzz opt %s --quant-quantize-composite-functions 2>&1 | FileCheck %s --check-prefix=MISSING

// MISSING: error: 'tf.PartitionedCall' op needs the library function @quantized_matmul_fn

!t = tensor<1x2xf32>
!w = tensor<2x2xf32>

// CHECK-LABEL: @main
// CHECK: f = @quantize_i8
// CHECK: [64, -127], [32, 95]
// CHECK: f = @quantized_matmul_fn_0
// CHECK-NOT: quantize_i8
// CHECK: dense<[4048, -8096]> : tensor<2xi32>
// TF: f = @quantized_matmul_with_bias_and_relu_fn_0
// TF-NEXT: f = @dequantize_i8
// XLA-NOT: f = @quantized_matmul_with_bias_and_relu_fn
// XLA: f = @quantized_matmul_with_bias_and_relu_float_output_fn_0
// CHECK-NEXT: f = @composite_matmul_fn_1
// CHECK-NEXT: return
func.func @main(%x: !t) -> !t {
  %w = "tf.Const"() {value = dense<[[0.5, -1.0], [0.25, 0.75]]> : !w} : () -> !w
  %bias = "tf.Const"() {value = dense<[1.0, -2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %a = "quantization.stats"(%x) {layerStats = dense<[-1.0, 3.0]> : tensor<2xf32>} : (!t) -> !t
  %y = "tf.PartitionedCall"(%a, %w) {f = @composite_matmul_fn_1, _tfl_quant_trait = "fully_quantizable"} : (!t, !w) -> !t
  %b = "quantization.stats"(%y) {layerStats = dense<[-4.0, 4.0]> : tensor<2xf32>} : (!t) -> !t
  %z = "tf.PartitionedCall"(%b, %w, %bias) {f = @composite_matmul_with_bias_and_relu_fn_1, _tfl_quant_trait = "fully_quantizable"} : (!t, !w, tensor<2xf32>) -> !t
  %c = "quantization.stats"(%z) {layerStats = dense<[0.0, 6.0]> : tensor<2xf32>} : (!t) -> !t
  %unmarked = "tf.PartitionedCall"(%c, %w) {f = @composite_matmul_fn_1} : (!t, !w) -> !t
  %d = "quantization.stats"(%unmarked) {layerStats = dense<[-6.0, 6.0]> : tensor<2xf32>} : (!t) -> !t
  return %d : !t
}

func.func private @composite_matmul_fn_1(%x: !t, %w: !w) -> !t {
  %y = "tf.MatMul"(%x, %w) {attr_map = "0:transpose_a,1:transpose_b", transpose_a = false, transpose_b = true} : (!t, !w) -> !t
  return %y : !t
}

func.func private @composite_matmul_with_bias_and_relu_fn_1(%x: !t, %w: !w, %b: tensor<2xf32>) -> !t {
  %y = "tf.MatMul"(%x, %w) : (!t, !w) -> !t
  %z = "tf.BiasAdd"(%y, %b) : (!t, tensor<2xf32>) -> !t
  %r = "tf.Relu"(%z) : (!t) -> !t
  return %r : !t
}

// CHECK-LABEL: func.func private @quantized_matmul_fn_0
// CHECK: "tf.MatMul"{{.*}}transpose_b = true
