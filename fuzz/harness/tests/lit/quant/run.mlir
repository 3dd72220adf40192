// RUN: passfuzz run %s --split-input-file | FileCheck %s

// Ties go to the even integer once the zero point is added, and the limits clamp.
// CHECK: dense<[2, 2, 0, -5, 5]> : tensor<5xi8>
// CHECK-NEXT: dense<[0.5, 0.5, -0.5, -3.0, 2.0]> : tensor<5xf32>
!q = tensor<5x!quant.uniform<i8<-5:5>:f32, 0.5:1>>
func.func @main() -> (tensor<5xi8>, tensor<5xf32>) {
  %x = arith.constant dense<[0.25, 0.75, -0.25, -100.0, 100.0]> : tensor<5xf32>
  %q = quant.qcast %x : tensor<5xf32> to !q
  %raw = quant.scast %q : !q to tensor<5xi8>
  %y = quant.dcast %q : !q to tensor<5xf32>
  return %raw, %y : tensor<5xi8>, tensor<5xf32>
}

// -----
// Each column has its own parameters, and unsigned storage is read without a sign.
// CHECK: [255.0, 490.0], [1.0, -6.0]
!q = tensor<2x2x!quant.uniform<u8:f32:1, {1.0, 2.0:10}>>
func.func @main() -> tensor<2x2xf32> {
  %raw = arith.constant dense<[[-1, -1], [1, 7]]> : tensor<2x2xi8>
  %q = quant.scast %raw : tensor<2x2xi8> to !q
  %y = quant.dcast %q : !q to tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----
// CHECK: 3.0 : f32
func.func @main() -> f32 {
  %x = arith.constant 3.2 : f32
  %q = quant.qcast %x : f32 to !quant.uniform<i8:f32, 0.5>
  %y = quant.dcast %q : !quant.uniform<i8:f32, 0.5> to f32
  return %y : f32
}

// -----
// With several platforms, the index of the first is passed before the operands.
// CHECK: dense<-7> : tensor<i32>
func.func @main() -> tensor<i32> {
  %x = arith.constant dense<7> : tensor<i32>
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<>], platforms = ["CPU", "TPU"], version = 9,
      module = "func.func @main(%p: tensor<i32>, %x: tensor<i32>) -> tensor<i32> { %y = stablehlo.subtract %p, %x : tensor<i32> return %y : tensor<i32> }"}
      : (tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}
