// RUN: passfuzz opt %s '--pass-pipeline=tf-move-transposes{direction=end}' | FileCheck %s
// RUN: passfuzz check %s --pipeline 'tf-move-transposes{direction=end}'

// CHECK-LABEL: @pad_and_mean
// CHECK: [1, 0], [0, 2], [0, 0]
// CHECK-NEXT: "tf.Pad"(%arg0, {{.*}} -> tensor<3x5x4xf32>
// CHECK: "tf.Mean"{{.*}} -> tensor<5x4xf32>
// CHECK-NEXT: "tf.Transpose"{{.*}} -> tensor<4x5xf32>
// CHECK-NEXT: return
func.func @pad_and_mean(%x: tensor<2x3x4xf32>) -> tensor<4x5xf32> {
  %perm = "tf.Const"() {value = dense<[2, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %edges = "tf.Const"() {value = dense<[[0, 0], [1, 0], [0, 2]]> : tensor<3x2xi32>} : () -> tensor<3x2xi32>
  %axis = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %t = "tf.Transpose"(%x, %perm) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x2x3xf32>
  %p = "tf.Pad"(%t, %edges) : (tensor<4x2x3xf32>, tensor<3x2xi32>) -> tensor<4x3x5xf32>
  %m = "tf.Mean"(%p, %axis) : (tensor<4x3x5xf32>, tensor<i32>) -> tensor<4x5xf32>
  return %m : tensor<4x5xf32>
}

// CHECK-LABEL: @pool_changes_format
// CHECK: %[[POOLED:.*]] = "tf.MaxPool"(%arg0){{.*}}"NHWC", ksize = [1, 2, 1, 1]
// CHECK: return %[[POOLED]]
func.func @pool_changes_format(%x: tensor<1x2x3x4xf32>) -> tensor<1x1x3x4xf32> {
  %there = "tf.Const"() {value = dense<[0, 3, 1, 2]> : tensor<4xi64>} : () -> tensor<4xi64>
  %back = "tf.Const"() {value = dense<[0, 2, 3, 1]> : tensor<4xi64>} : () -> tensor<4xi64>
  %t = "tf.Transpose"(%x, %there) : (tensor<1x2x3x4xf32>, tensor<4xi64>) -> tensor<1x4x2x3xf32>
  %p = "tf.MaxPool"(%t) {data_format = "NCHW", ksize = [1, 1, 2, 1], strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x4x2x3xf32>) -> tensor<1x4x1x3xf32>
  %u = "tf.Transpose"(%p, %back) : (tensor<1x4x1x3xf32>, tensor<4xi64>) -> tensor<1x1x3x4xf32>
  return %u : tensor<1x1x3x4xf32>
}

!t = tensor<2x2xf32>

// CHECK-LABEL: @stays
// CHECK-NEXT: tf.Const
// CHECK-NEXT: tf.Transpose
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: tf.AddV2
// CHECK-NEXT: return
func.func @stays(%x: !t) -> (!t, !t) {
  %perm = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %t = "tf.Transpose"(%x, %perm) : (!t, tensor<2xi32>) -> !t
  %n = "tf.Neg"(%t) : (!t) -> !t
  %s = "tf.AddV2"(%t, %x) : (!t, !t) -> !t
  return %n, %s : !t, !t
}
