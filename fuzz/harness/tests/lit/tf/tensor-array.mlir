// RUN: passfuzz opt --tf-tensor-array-ops-decomposition %s | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-tensor-array-ops-decomposition --entry main

!a = tensor<2x!tf_type.resource>
!f = tensor<f32>
!i = tensor<i32>

// The element shape comes from the write in the callee. The gradient is one more variable.
// CHECK-LABEL: func.func @main
// CHECK: %[[ARRAY:.*]] = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<2x3xf32>>>
// CHECK: %[[GRADIENT:.*]] = "tf.MlirLocalVarOp"()
// CHECK: call @store_tensorarray_decomposed(%[[ARRAY]], %{{.*}}, %arg0, %[[GRADIENT]])
// CHECK: "tf.ReadVariableOp"(%[[ARRAY]])
// CHECK: tensor.cast %{{.*}} : tensor<6xf32> to tensor<*xf32>
// CHECK: "tf.ReadVariableOp"(%[[GRADIENT]])
// CHECK: "tf.GatherV2"
// CHECK-NOT: tf.TensorArray
// CHECK: return
func.func @main(%x: tensor<3xf32>) -> (tensor<*xf32>, tensor<2xi64>, tensor<1x3xf32>, !i) {
  %two = "tf.Const"() {value = dense<2> : !i} : () -> !i
  %last = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = f32} : (!i) -> (!a, !f)
  %copy = "tf.Identity"(%h) : (!a) -> !a
  %f1 = call @store(%copy, %f, %x) : (!a, !f, tensor<3xf32>) -> !f
  %all, %lengths = "tf.TensorArrayConcatV3"(%h, %f1) : (!a, !f) -> (tensor<*xf32>, tensor<2xi64>)
  %g, %f2 = "tf.TensorArrayGradV3"(%h, %f1) {source = "loss"} : (!a, !f) -> (!a, !f)
  %sum = "tf.TensorArrayGatherV3"(%g, %last, %f2) : (!a, tensor<1xi32>, !f) -> tensor<1x3xf32>
  %size = "tf.TensorArraySizeV3"(%h, %f2) : (!a, !f) -> !i
  "tf.TensorArrayCloseV3"(%h) : (!a) -> ()
  return %all, %lengths, %sum, %size : tensor<*xf32>, tensor<2xi64>, tensor<1x3xf32>, !i
}

// CHECK: func.func @store(%arg0: tensor<2x!tf_type.resource>
// CHECK: "tf.TensorArrayWriteV3"
// CHECK: func.func private @store_tensorarray_decomposed
// CHECK: "tf.AssignVariableOp"(%arg0
// CHECK: "tf.AssignVariableOp"(%arg0
// CHECK: "tf.AddV2"
// CHECK: "tf.AssignVariableOp"(%arg3
func.func @store(%h: !a, %f: !f, %x: tensor<3xf32>) -> !f {
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %f1 = "tf.TensorArrayWriteV3"(%h, %zero, %x, %f) : (!a, !i, tensor<3xf32>, !f) -> !f
  %f2 = "tf.TensorArrayWriteV3"(%h, %one, %x, %f1) : (!a, !i, tensor<3xf32>, !f) -> !f
  %g, %f3 = "tf.TensorArrayGradV3"(%h, %f2) {source = "loss"} : (!a, !f) -> (!a, !f)
  %f4 = "tf.TensorArrayWriteV3"(%g, %one, %x, %f3) : (!a, !i, tensor<3xf32>, !f) -> !f
  %f5 = "tf.TensorArrayWriteV3"(%g, %one, %x, %f4) : (!a, !i, tensor<3xf32>, !f) -> !f
  return %f5 : !f
}
