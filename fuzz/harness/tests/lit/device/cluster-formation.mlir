// RUN: passfuzz opt %s --tf-tpu-cluster-formation | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-tpu-cluster-formation
// RUN: passfuzz run %s --arg "dense<2>" --arg "dense<3>" --arg "dense<1>" | FileCheck %s --check-prefix RESULT

// CHECK-NOT: TPUReplicate
// CHECK: %[[HOST:[0-9]+]] = "tf.Neg"(%arg2)
// CHECK-NEXT: %[[ALL:[0-9]+]]:2 = tf_device.replicate([%arg0, %arg1] as %arg3: tensor<i32>) {n = 2 : i32}
// CHECK-NEXT: tf_device.cluster
// CHECK-NEXT: "tf.Mul"(%arg3, %arg3) : (
// CHECK-NEXT: "tf.Sub"({{.*}}, %[[HOST]]) : (
// CHECK: }) {_replication_info = "k", _xla_compile_device_type = "TPU"}
// CHECK: return %[[ALL]]#0, %[[ALL]]#1

// RESULT: dense<5>
// RESULT: dense<10>
func.func @main(%a: tensor<i32>, %b: tensor<i32>, %k: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  "tf.TPUReplicateMetadata"() {_xla_compile_device_type = "TPU", _replication_info = "k", num_replicas = 2 : i64} : () -> ()
  %in = "tf.TPUReplicatedInput"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %sq = "tf.Mul"(%in, %in) {_xla_compile_device_type = "TPU", _replication_info = "k"} : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %h = "tf.Neg"(%k) : (tensor<i32>) -> tensor<i32>
  %d = "tf.Sub"(%sq, %h) {_xla_compile_device_type = "TPU", _replication_info = "k"} : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %out:2 = "tf.TPUReplicatedOutput"(%d) : (tensor<i32>) -> (tensor<i32>, tensor<i32>)
  func.return %out#0, %out#1 : tensor<i32>, tensor<i32>
}
