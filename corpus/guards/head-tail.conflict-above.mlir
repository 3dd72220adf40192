// passfuzz finding, format 1
// kind: wrong-result
// blame: head-tail.head
// pipeline: tf-extract-head-tail-outside-compilation
// disabled-guard: head-tail.conflict-above
// entry: @main
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<5.000000e+00> : tensor<f32>
// argument: dense<0.000000e+00> : tensor<f32>
// expected: variable 0 = dense<5.0> : tensor<f32>
// actual: variable 0 = dense<0.0> : tensor<f32>
// RUN: passfuzz replay %s --disable-guard head-tail.conflict-above
module attributes {tf.devices = ["/job:worker/replica:0/task:0/device:CPU:0", "/job:worker/replica:0/task:0/device:TPU_SYSTEM:0", "/job:worker/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<!tf_type.resource<tensor<f32>>>) {
    "tf_device.cluster"() ({
      "tf.AssignVariableOp"(%arg2, %arg0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      "tf.AssignVariableOp"(%arg2, %arg1) {_xla_outside_compilation = "host"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      tf_device.return
    }) {device_assignment = [], num_cores_per_replica = 0 : i64, topology = ""} : () -> ()
    return
  }
}
