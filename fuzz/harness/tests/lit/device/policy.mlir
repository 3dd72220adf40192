// RUN: passfuzz opt %s --cluster-ops-by-policy | FileCheck %s
// RUN: passfuzz check %s --pipeline cluster-ops-by-policy

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>

// Neg cannot join, because the rejected Abs uses it above the place of the cluster.
// CHECK-LABEL: @main
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: tf.Abs
// CHECK-NEXT: "tf_device.cluster"() <{policy = "sample"}>
// CHECK-NEXT: tf.Mul
// CHECK-NEXT: tf.Sub
// CHECK-NEXT: tf_device.return
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %n = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
  %a = "tf.Abs"(%n) : (tensor<i32>) -> tensor<i32>
  %m = "tf.Mul"(%n, %a) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %s = "tf.Sub"(%m, %a) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  func.return %s : tensor<i32>
}

// CHECK-LABEL: @nested_user
// CHECK-NOT: tf_device.cluster
func.func @nested_user(%x: !t) -> (!t, !t) {
  %n = "tf.Neg"(%x) : (!t) -> !t
  %l = "tf_device.launch"() ({
    %a = "tf.Abs"(%n) : (!t) -> !t
    tf_device.return %a : !t
  }) {device = "host"} : () -> !t
  %m = "tf.Mul"(%n, %n) : (!t, !t) -> !t
  return %l, %m : !t, !t
}

// An argument links its users, on one device only.
// CHECK-LABEL: @argument
// CHECK-NEXT: tf.Mul
// CHECK-NEXT: :2 = "tf_device.cluster"
// CHECK: }) {device = "a"}
func.func @argument(%x: !t) -> (!t, !t, !t) {
  %n = "tf.Neg"(%x) {device = "a"} : (!t) -> !t
  %m = "tf.Mul"(%x, %x) {device = "b"} : (!t, !t) -> !t
  %s = "tf.AddV2"(%x, %x) {device = "a"} : (!t, !t) -> !t
  return %n, %m, %s : !t, !t, !t
}

// Reshape needs the value of its shape. Shape can give that from a shape, and Mul cannot.
// CHECK-LABEL: @constraints
// CHECK: tf.Mul
// CHECK-NEXT: tf_device.cluster
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: tf.Shape
// CHECK-NEXT: tf.Reshape
// CHECK-NEXT: tf.Reshape
func.func @constraints(%x: tensor<?xi32>) -> tensor<?xi32> {
  %one = "tf.Const"() {value = dense<[1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %any = "tf.Const"() {value = dense<[-1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Neg"(%x) : (tensor<?xi32>) -> tensor<?xi32>
  %shape = "tf.Shape"(%n) : (tensor<?xi32>) -> tensor<1xi32>
  %computed = "tf.Mul"(%one, %any) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  %a = "tf.Reshape"(%x, %shape) : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  %b = "tf.Reshape"(%a, %computed) : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  return %b : tensor<?xi32>
}
