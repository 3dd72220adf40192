// RUN: passfuzz opt %s --tf-extract-head-tail-outside-compilation | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-extract-head-tail-outside-compilation

// The update must follow both writes, so it cannot join the head.
// CHECK: tf_device.launch
// CHECK-NEXT: "tf.AssignVariableOp"(%arg2, %arg0)
// CHECK-NEXT: tf_device.return
// CHECK: tf_device.cluster
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %arg0)
// CHECK: tf_device.launch
// CHECK-NEXT: tf.ResourceApplyMomentum
!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%x: tensor<f32>, %w: !var, %acc: !var) {
    "tf_device.cluster"() ({
      "tf.AssignVariableOp"(%w, %x) : (!var, tensor<f32>) -> ()
      "tf.AssignVariableOp"(%acc, %x) {_xla_outside_compilation = "h"} : (!var, tensor<f32>) -> ()
      "tf.ResourceApplyMomentum"(%w, %acc, %x, %x, %x) {_xla_outside_compilation = "h"} : (!var, !var, tensor<f32>, tensor<f32>, tensor<f32>) -> ()
      tf_device.return
    }) {num_cores_per_replica = 1 : i64, topology = "", device_assignment = []} : () -> ()
    func.return
  }
}
