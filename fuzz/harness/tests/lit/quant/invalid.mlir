// RUN: not passfuzz opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: error: expected storage of 1 to 32 bits
func.func private @f(!quant.uniform<i33:f32, 1.0>)

// -----
// CHECK: error: 3:3 is no range of i8
func.func private @f(!quant.uniform<i8<3:3>:f32, 1.0>)

// -----
// CHECK: error: expected scales that are positive numbers of f16
func.func private @f(!quant.uniform<i8:f16, 1.0e-10>)

// -----
// CHECK: error: the quantized dimension cannot be negative
func.func private @f(!quant.uniform<i8:f32:-1, {1.0}>)

// -----
// CHECK: error: 'quant.qcast' op needs size 2 in dimension 0
func.func @f(%x: tensor<3xf32>) {
  %q = quant.qcast %x : tensor<3xf32> to tensor<3x!quant.uniform<i8:f32:0, {1.0, 2.0}>>
  return
}

// -----
// CHECK: error: 'quant.dcast' op needs floats of the expressed type, f32
func.func @f(%q: !quant.uniform<i8:f32, 1.0>) {
  %x = quant.dcast %q : !quant.uniform<i8:f32, 1.0> to f64
  return
}

// -----
// CHECK: error: 'quant.scast' op needs integers of the storage width, 8
func.func @f(%q: !quant.uniform<i8:f32, 1.0>) {
  %x = quant.scast %q : !quant.uniform<i8:f32, 1.0> to i16
  return
}

// -----
// CHECK: error: 'quantization.stats' op needs two numbers in 'layerStats'
func.func @f(%x: tensor<3xf32>) {
  %y = "quantization.stats"(%x) {layerStats = dense<0.0> : tensor<1x2xf32>} : (tensor<3xf32>) -> tensor<3xf32>
  return
}
