// RUN: passfuzz opt %s --tf-tpu-cluster-formation | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-tpu-cluster-formation

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>

// A packed input comes last, a constant stays outside, and a host user gets replica 0.
// CHECK-LABEL: @packed
// CHECK-NEXT: "tf.Const"() <{value = dense<7> : tensor<i32>}> : ()
// CHECK-NEXT: %[[ALL:[0-9]+]]:4 = tf_device.replicate([%arg0, %arg1] as %arg3: tensor<i32>, %arg2 as %arg4: tensor<i32>)
// CHECK: "tf.Sub"(%arg4, %arg3) : (
// CHECK-NEXT: "tf.Mul"({{.*}}) {device = "/device:TPU_REPLICATED_CORE:0"}
// CHECK: "tf.Neg"(%[[ALL]]#0)
func.func @packed(%a: !t, %b: !t, %c: !t) -> (!t, !t) {
  %shared = "tf.TPUReplicatedInput"(%c) {is_packed = true} : (!t) -> !t
  %own = "tf.TPUReplicatedInput"(%a, %b) : (!t, !t) -> !t
  %seven = "tf.Const"() {_replication_info = "k", value = dense<7> : !t} : () -> !t
  %d = "tf.Sub"(%shared, %own) {_replication_info = "k", device = "/device:TPU:0"} : (!t, !t) -> !t
  %host = "tf.Neg"(%d) : (!t) -> !t
  %m = "tf.Mul"(%d, %seven) {_replication_info = "k", device = "/device:TPU_REPLICATED_CORE:0"} : (!t, !t) -> !t
  %out:2 = "tf.TPUReplicatedOutput"(%m) : (!t) -> (!t, !t)
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 2 : i64} : () -> ()
  return %host, %out#1 : !t, !t
}

// CHECK-LABEL: @one_replica
// CHECK-NEXT: tf_device.cluster
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %arg0)
// CHECK-NEXT: "tf.Neg"(%arg0)
// CHECK: tf.ReadVariableOp
// CHECK-NEXT: return
func.func @one_replica(%x: !t, %v: !var) -> (!t, !t) {
  %in = "tf.TPUReplicatedInput"(%x) : (!t) -> !t
  "tf.AssignVariableOp"(%v, %in) {_replication_info = "k"} : (!var, !t) -> ()
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 1 : i64} : () -> ()
  %seen = "tf.ReadVariableOp"(%v) : (!var) -> !t
  %n = "tf.Neg"(%in) {_replication_info = "k"} : (!t) -> !t
  %out = "tf.TPUReplicatedOutput"(%n) : (!t) -> !t
  return %seen, %out : !t, !t
}
