// RUN: passfuzz opt %s --tf-move-transposes | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-move-transposes

!t = tensor<2x3xf32>
!flipped = tensor<3x2xf32>

// CHECK-LABEL: @rises
// CHECK: "tf.Transpose"(%arg0
// CHECK-NEXT: "tf.Tanh"{{.*}} -> tensor<3x2xf32>
// CHECK: "tf.Transpose"(%arg1
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"{{.*}} -> tensor<3x2xf32>
// CHECK-NEXT: return %[[SUM]], %[[SUM]]
func.func @rises(%x: !t, %y: tensor<1x3xf32>) -> (!flipped, !flipped) {
  %h = "tf.Tanh"(%x) : (!t) -> !t
  %s = "tf.AddV2"(%h, %y) : (!t, tensor<1x3xf32>) -> !t
  %perm = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.Transpose"(%s, %perm) : (!t, tensor<2xi32>) -> !flipped
  %b = "tf.Transpose"(%s, %perm) : (!t, tensor<2xi32>) -> !flipped
  return %a, %b : !flipped, !flipped
}

// The sum broadcasts a vector, and the Relu has another user.
// CHECK-LABEL: @stays
// CHECK-NEXT: tf.AddV2
// CHECK-NEXT: tf.Relu
// CHECK-NEXT: tf.Const
func.func @stays(%x: !t, %y: tensor<3xf32>) -> (!flipped, !flipped, !t) {
  %s = "tf.AddV2"(%x, %y) : (!t, tensor<3xf32>) -> !t
  %r = "tf.Relu"(%x) : (!t) -> !t
  %perm = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.Transpose"(%s, %perm) : (!t, tensor<2xi32>) -> !flipped
  %b = "tf.Transpose"(%r, %perm) : (!t, tensor<2xi32>) -> !flipped
  return %a, %b, %r : !flipped, !flipped, !t
}
