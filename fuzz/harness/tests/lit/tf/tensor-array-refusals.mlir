// RUN: not passfuzz opt --split-input-file --tf-tensor-array-ops-decomposition %s 2>&1 | FileCheck %s

// CHECK: needs a constant size
func.func @main(%n: tensor<i32>) {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  return
}

// -----

// CHECK: has a dynamic size
func.func @main() {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32, element_shape = #tf_type.shape<>, dynamic_size = true} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  return
}

// -----

// CHECK: has no known element shape
func.func @main() {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  return
}

// -----

// CHECK: may have elements of different shapes
func.func @main(%i: tensor<i32>, %x: tensor<2xf32>, %y: tensor<3xf32>) {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  %a = "tf.TensorArrayWriteV3"(%h, %i, %x, %f) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %b = "tf.TensorArrayWriteV3"(%h, %i, %y, %f) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<3xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK: needs elements that are not scalars
func.func @main() {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32, element_shape = #tf_type.shape<>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  %all:2 = "tf.TensorArrayConcatV3"(%h, %f) : (tensor<2x!tf_type.resource>, tensor<f32>) -> (tensor<*xf32>, tensor<2xi64>)
  return
}

// -----

// CHECK: 'tf.Print' op takes or gives a TensorArray
func.func @main() {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32, element_shape = #tf_type.shape<>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  "tf.Print"(%h) : (tensor<2x!tf_type.resource>) -> ()
  return
}

// -----

// CHECK: uses an array that @main did not create
func.func @main(%other: tensor<2x!tf_type.resource>) {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32, element_shape = #tf_type.shape<>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  "tf.TensorArrayCloseV3"(%other) : (tensor<2x!tf_type.resource>) -> ()
  return
}
