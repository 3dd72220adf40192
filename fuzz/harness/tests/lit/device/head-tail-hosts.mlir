// RUN: passfuzz opt %s --tf-extract-head-tail-outside-compilation | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-extract-head-tail-outside-compilation

!t = tensor<i32>
module attributes {tf.devices = {"/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:1/device:TPU:0"}} {
  // The topology has two tasks of one core each, and the cluster is on the second core.
  // CHECK-LABEL: @second_task
  // CHECK-NEXT: device = "/job:w/replica:0/task:1/device:CPU:0"
  func.func @second_task(%x: !t) -> !t {
    %r = "tf_device.cluster"() ({
      %n = "tf.Neg"(%x) {_xla_outside_compilation = "h"} : (!t) -> !t
      tf_device.return %n : !t
    }) {num_cores_per_replica = 1, device_assignment = [0, 0, 0, 1],
        topology = "\0A\04\01\01\01\02\10\02\18\01\22\08\00\00\00\00\00\00\00\01"} : () -> !t
    return %r : !t
  }

  // The marked op in the middle stays.
  // CHECK-LABEL: @replicated
  // CHECK: device = "TPU_REPLICATED_HOST_0"
  // CHECK: tf_device.cluster
  // CHECK: "tf.Abs"({{.*}}) {_xla_outside_compilation
  // CHECK-NOT: tf_device.launch
  func.func @replicated(%x: !t, %y: !t) -> !t {
    %all:2 = tf_device.replicate([%x, %y] as %own: !t) {n = 2 : i32} {
      %r = "tf_device.cluster"() ({
        %n = "tf.Neg"(%own) {_xla_outside_compilation = "h"} : (!t) -> !t
        %m = "tf.Mul"(%n, %x) : (!t, !t) -> !t
        %a = "tf.Abs"(%m) {_xla_outside_compilation = "h"} : (!t) -> !t
        %s = "tf.Sub"(%a, %x) : (!t, !t) -> !t
        tf_device.return %s : !t
      }) : () -> !t
      tf_device.return %r : !t
    }
    return %all#1 : !t
  }
}
