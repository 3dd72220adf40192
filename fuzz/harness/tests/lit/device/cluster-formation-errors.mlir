// RUN: not passfuzz opt %s --split-input-file --tf-tpu-cluster-formation 2>&1 >/dev/null | FileCheck %s

// CHECK: 'tf.AssignVariableOp' op conflicts with an op that must follow its own cluster
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%x: tensor<i32>, %y: tensor<i32>, %v: !var) -> tensor<i32> {
  "tf.TPUReplicateMetadata"() {_xla_compile_device_type = "TPU", _replication_info = "k", num_replicas = 1 : i64} : () -> ()
  "tf.AssignVariableOp"(%v, %x) {_xla_compile_device_type = "TPU", _replication_info = "k"} : (!var, tensor<i32>) -> ()
  %seen = "tf.ReadVariableOp"(%v) : (!var) -> tensor<i32>
  "tf.AssignVariableOp"(%v, %y) {_xla_compile_device_type = "TPU", _replication_info = "k"} : (!var, tensor<i32>) -> ()
  func.return %seen : tensor<i32>
}

// -----

// Each cluster can be formed, but not both.
// CHECK: uses a result of an op that must follow its own cluster
!t = tensor<i32>
func.func @crossed(%x: !t) -> (!t, !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 1 : i64} : () -> ()
  "tf.TPUReplicateMetadata"() {_replication_info = "j", num_replicas = 1 : i64} : () -> ()
  %a = "tf.Neg"(%x) {_replication_info = "k"} : (!t) -> !t
  %b = "tf.Abs"(%x) {_replication_info = "j"} : (!t) -> !t
  %c = "tf.Neg"(%b) {_replication_info = "k"} : (!t) -> !t
  %d = "tf.Abs"(%a) {_replication_info = "j"} : (!t) -> !t
  return %c, %d : !t, !t
}

// -----

// CHECK: must have 3 operands for its cluster
!t = tensor<i32>
func.func @too_few_inputs(%x: !t) -> !t {
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 3 : i64} : () -> ()
  %in = "tf.TPUReplicatedInput"(%x, %x) : (!t, !t) -> !t
  %n = "tf.Neg"(%in) {_replication_info = "k"} : (!t) -> !t
  return %n : !t
}

// -----

// CHECK: is still in use after all clusters were formed
!t = tensor<i32>
func.func @host_uses_input(%x: !t) -> !t {
  %in = "tf.TPUReplicatedInput"(%x, %x) : (!t, !t) -> !t
  return %in : !t
}

// -----

// CHECK: describes a cluster that already has metadata
func.func @twice() {
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 1 : i64} : () -> ()
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 2 : i64} : () -> ()
  return
}

// -----

// CHECK: has another '_xla_compile_device_type'
func.func @mixed() {
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 1 : i64} : () -> ()
  "tf.NoOp"() {_replication_info = "k", _xla_compile_device_type = "TPU"} : () -> ()
  "tf.NoOp"() {_replication_info = "k", _xla_compile_device_type = "GPU"} : () -> ()
  return
}
