// passfuzz finding, format 1
// kind: dominance
// blame: head-tail.tail
// pipeline: tf-extract-head-tail-outside-compilation
// disabled-guard: head-tail.user-stays
// expected: valid IR
// actual: 'tf.Sub' op operand #1 does not dominate this use
// RUN: passfuzz replay %s --disable-guard head-tail.user-stays
module attributes {tf.devices = ["/job:worker/replica:0/task:0/device:CPU:0", "/job:worker/replica:0/task:0/device:TPU_SYSTEM:0", "/job:worker/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%arg0: tensor<i1>) -> tensor<i1> {
    %0 = "tf_device.cluster"() ({
      %1 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
      %2 = "tf.Sub"(%1, %1) {_xla_outside_compilation = "host"} : (tensor<i8>, tensor<i8>) -> tensor<i8>
      %3 = "tf.Sub"(%1, %2) : (tensor<i8>, tensor<i8>) -> tensor<i8>
      tf_device.return %arg0 : tensor<i1>
    }) {device_assignment = [], num_cores_per_replica = 0 : i64, topology = ""} : () -> tensor<i1>
    return %0 : tensor<i1>
  }
}
