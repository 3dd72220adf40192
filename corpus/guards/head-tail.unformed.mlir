// passfuzz finding, format 1
// kind: wrong-result
// blame: head-tail.tail
// pipeline: tf-extract-head-tail-outside-compilation
// disabled-guard: head-tail.unformed
// entry: @main
// argument: dense<-8.000000e+00> : tensor<1x1xf32>
// argument: dense<0.000000e+00> : tensor<1x1xf32>
// expected: dense<[[-8.0]]> : tensor<1x1xf32>
// actual: dense<[[0.0]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --disable-guard head-tail.unformed
module attributes {tf.devices = ["/job:worker/replica:0/task:0/device:CPU:0", "/job:worker/replica:0/task:0/device:TPU_SYSTEM:0", "/job:worker/replica:0/task:0/device:TPU:0"]} {
  func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>) -> tensor<?x1xf32> {
    %0 = "tf_device.cluster"() ({
      %1 = "tf.TPUReplicatedInput"(%arg1, %arg0, %arg0) : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
      %2 = "tf.Cast"(%1) {_replication_info = "cluster1"} : (tensor<1x1xf32>) -> tensor<?x1xf32>
      "tf.TPUReplicateMetadata"() <{num_replicas = 3 : i64}> {_replication_info = "cluster1"} : () -> ()
      %3:3 = "tf.TPUReplicatedOutput"(%2) {_xla_outside_compilation = "host"} : (tensor<?x1xf32>) -> (tensor<?x1xf32>, tensor<?x1xf32>, tensor<?x1xf32>)
      tf_device.return %3#2 : tensor<?x1xf32>
    }) {device_assignment = [], num_cores_per_replica = 0 : i64, topology = ""} : () -> tensor<?x1xf32>
    return %0 : tensor<?x1xf32>
  }
}
