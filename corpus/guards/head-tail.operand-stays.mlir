// passfuzz finding, format 1
// kind: dominance
// blame: head-tail.head
// pipeline: tf-extract-head-tail-outside-compilation
// disabled-guard: head-tail.operand-stays
// expected: valid IR
// actual: 'tf.Shape' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard head-tail.operand-stays
module attributes {tf.devices = ["/job:worker/replica:0/task:0/device:CPU:0", "/job:worker/replica:0/task:0/device:TPU_SYSTEM:0", "/job:worker/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<f32>>>) {
    "tf_device.cluster"() ({
      %0 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
      %1 = "tf.Shape"(%0) {_xla_outside_compilation = "host"} : (tensor<i8>) -> tensor<0xi8>
      tf_device.return
    }) {device_assignment = [], num_cores_per_replica = 0 : i64, topology = ""} : () -> ()
    return
  }
}
