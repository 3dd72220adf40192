// RUN: passfuzz opt %s --tf-extract-head-tail-outside-compilation | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-extract-head-tail-outside-compilation

// CHECK: %[[HEAD:[0-9]+]] = "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
// CHECK-NEXT: "tf.Neg"(%arg0) : (
// CHECK: %[[CLUSTER:[0-9]+]] = "tf_device.cluster"
// CHECK-NEXT: "tf.Mul"(%[[HEAD]], %arg0)
// CHECK: %[[TAIL:[0-9]+]] = "tf_device.launch"
// CHECK-NEXT: "tf.Abs"(%[[CLUSTER]]) : (
// CHECK: return %[[TAIL]]
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%x: tensor<i32>) -> tensor<i32> {
    %r = "tf_device.cluster"() ({
      %n = "tf.Neg"(%x) {_xla_outside_compilation = "pre"} : (tensor<i32>) -> tensor<i32>
      %m = "tf.Mul"(%n, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %a = "tf.Abs"(%m) {_xla_outside_compilation = "post"} : (tensor<i32>) -> tensor<i32>
      tf_device.return %a : tensor<i32>
    }) {num_cores_per_replica = 1 : i64, topology = "", device_assignment = []} : () -> tensor<i32>
    func.return %r : tensor<i32>
  }
}
