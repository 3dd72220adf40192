// RUN: passfuzz opt %s --tf-embedding-program-key | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-embedding-program-key

!t = tensor<i32>
!key = tensor<3x!tf_type.string>

// The compile launch rises, and now returns its key.
// CHECK-LABEL: @bare
// CHECK: %[[KEY:[0-9]+]] = "tf_device.launch"
// CHECK: "tf.SplitBatch"(%[[KEY]], %arg0) {mini_batch_splits
// CHECK-NEXT: "tf.SplitBatch"(%[[KEY]], %arg0) {mini_batch_in_csr
func.func @bare(%x: !t) -> (!t, !t) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %s = "tf.SplitBatch"(%blank, %x) {mini_batch_splits = ""} : (!key, !t) -> !t
  "tf_device.launch"() ({
    %built:2 = "tf._TPUCompileMlir"() {metadata = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return
  }) {device = "host"} : () -> ()
  %c = "tf.SplitBatch"(%blank, %x) {mini_batch_in_csr = ""} : (!key, !t) -> !t
  return %s, %c : !t, !t
}

// CHECK-LABEL: @through_replicas
// CHECK: %[[KEYS:[0-9]+]]:2 = tf_device.replicate
// CHECK: "tf.SplitBatch"(%[[KEYS]]#0, %arg0)
func.func @through_replicas(%x: !t) -> !t {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf_device.launch"() ({
    %s = "tf.SplitBatch"(%blank, %x) {mini_batch_splits = ""} : (!key, !t) -> !t
    tf_device.return %s : !t
  }) {device = "host"} : () -> !t
  tf_device.replicate {n = 2 : i32} {
    "tf_device.launch"() ({
      %built:2 = "tf._TPUCompileMlir"() {metadata = ""} : () -> (tensor<!tf_type.string>, !key)
      tf_device.return
    }) {device = "host"} : () -> ()
  }
  return %r : !t
}
