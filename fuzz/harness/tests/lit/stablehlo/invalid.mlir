// RUN: not passfuzz opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: the slice 1:5 is out of range for a dimension of size 4
func.func @f(%x: tensor<4xf32>) {
  %0 = stablehlo.slice %x [1:5] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: gives the shape [3, 2], not 'tensor<2x3xf32>'
func.func @f(%x: tensor<2x3xf32>) {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

// CHECK: is not defined on 'i32'
func.func @f(%x: tensor<i32>) {
  %0 = stablehlo.tanh %x : tensor<i32>
  return
}

// -----

// CHECK: needs 1 start indices
func.func @f(%x: tensor<4xf32>) {
  %0 = stablehlo.dynamic_slice %x, sizes = [1] : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

// CHECK: the op 'stablehlo.fft' is unknown
func.func @f(%x: tensor<4xf32>) {
  %0 = stablehlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  return
}
