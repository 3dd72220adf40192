// passfuzz finding, format 1
// kind: new-undefined
// blame: head-tail.tail
// pipeline: tf-extract-head-tail-outside-compilation
// disabled-guard: head-tail.conflict-below
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: variable / = dense<0> : tensor<i8>, variable 0 = dense<0> : tensor<i8>, variable 1 = dense<0> : tensor<i8>
// actual: error in tf.AssignAddVariableOp: the variable is not set
// RUN: passfuzz replay %s --disable-guard head-tail.conflict-below
module attributes {tf.devices = ["/job:worker/replica:0/task:0/device:CPU:0", "/job:worker/replica:0/task:0/device:TPU_SYSTEM:0", "/job:worker/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>, %arg1: tensor<i8>, %arg2: tensor<i8>, %arg3: tensor<!tf_type.resource<tensor<i8>>>) {
    "tf_device.cluster"() ({
      %0 = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource<tensor<i8>>>
      "tf.AssignVariableOp"(%0, %arg1) {_xla_outside_compilation = "host"} : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      tf_device.replicate([%arg0, %0, %arg3] as %arg4: tensor<!tf_type.resource<tensor<i8>>>) {n = 3 : i32} {
        "tf.AssignAddVariableOp"(%arg4, %arg2) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
        tf_device.return
      }
      tf_device.return
    }) {device_assignment = [], num_cores_per_replica = 0 : i64, topology = ""} : () -> ()
    return
  }
}
