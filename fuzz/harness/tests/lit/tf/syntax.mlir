// RUN: passfuzz opt %s | passfuzz opt --mlir-print-op-generic | passfuzz opt | FileCheck %s

// CHECK: func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<f32>, %arg2: tensor<*x!tf_type.resource<tensor<?xf32>>>)
func.func @main(%x: tensor<2xf32>, %y: tensor<f32>, %v: tensor<*x!tf_type.resource<tensor<?xf32>>>) {
  // CHECK: tfl.add %arg0, %arg0 {fused_activation_function = "RELU"} : tensor<2xf32>
  %0 = "tfl.add"(%x, %x) {fused_activation_function = "RELU"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  // CHECK: tfl.mul(%arg0, %arg1) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  %1 = tfl.mul(%x, %y) <{fused_activation_function = "NONE"}> : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  // CHECK: tensor.cast %arg0 : tensor<2xf32> to tensor<*xf32>
  %2 = tensor.cast %x : tensor<2xf32> to tensor<*xf32>
  // CHECK: tensor.extract %arg1[] : tensor<f32>
  %3 = tensor.extract %y[] : tensor<f32>
  // CHECK: "tf.Novel"(%arg2) {f = #tf_type.func<@main, {n = 1 : i32}>, shapes = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x?x3>]}
  "tf.Novel"(%v) {f = #tf_type.func<@main, {n = 1 : i32}>, shapes = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x?x3>]} : (tensor<*x!tf_type.resource<tensor<?xf32>>>) -> ()
  return
}
