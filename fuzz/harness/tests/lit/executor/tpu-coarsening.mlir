// RUN: not passfuzz opt %s --split-input-file --tf-executor-tpu-v1-island-coarsening > %t 2> %t.errors
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=ERROR < %t.errors

// The boundary joins and loses its copies. A copy with a user on the host is released.
// CHECK-LABEL: @boundary
// CHECK: tf_executor.island {
// CHECK-NEXT: [[IN:%[0-9]+]] = "tf.TPUReplicatedInput"(%arg0)
// CHECK-NEXT: "tf.Neg"([[IN]])
// CHECK-NEXT: "tf.PartitionedCall"
// CHECK-NEXT: tf_executor.yield
// CHECK: wraps "tf.Identity"
// CHECK-NEXT: wraps "tf.Abs"
!t = tensor<i32>
func.func @boundary(%x: !t) -> !t {
  %r = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (!t) -> !t
    %b:2 = tf_executor.island wraps "tf.Identity"(%a#0) : (!t) -> !t
    %c:2 = tf_executor.island wraps "tf.Neg"(%b#0) {_xla_compile_device_type = "TPU"} : (!t) -> !t
    %d:2 = tf_executor.island wraps "tf.PartitionedCall"(%c#0) {f = @on_tpu} : (!t) -> !t
    %e:2 = tf_executor.island wraps "tf.Identity"(%d#0) : (!t) -> !t
    %f:2 = tf_executor.island wraps "tf.Abs"(%e#0) : (!t) -> !t
    tf_executor.fetch %f#0 : !t
  }
  return %r : !t
}
func.func private @on_tpu(%x: !t) -> !t {
  %y = "tf.Neg"(%x) {_xla_compile_device_type = "TPU"} : (!t) -> !t
  return %y : !t
}

// -----

// CHECK-LABEL: @whole(
// CHECK-SAME: _skip_island_outlining = true
// CHECK-COUNT-2: wraps "tf.Neg"
!t = tensor<i32>
func.func private @whole(%x: !t) -> !t {
  %r = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Neg"(%x) {_xla_compile_device_type = "TPU"} : (!t) -> !t
    %b:2 = tf_executor.island wraps "tf.Neg"(%a#0) {_xla_compile_device_type = "TPU"} : (!t) -> !t
    tf_executor.fetch %b#0 : !t
  }
  return %r : !t
}
func.func @main(%x: !t) -> !t {
  %y = "tf.TPUPartitionedCall"(%x, %x) {f = @whole} : (!t, !t) -> !t
  return %y : !t
}

// -----

// ERROR: is in a cluster that a path leaves and comes back to
!t = tensor<i32>
func.func @cycle(%x: !t) -> !t {
  %r = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Neg"(%x) {_tpu_compilation_status = "k"} : (!t) -> !t
    %b:2 = tf_executor.island wraps "tf.Abs"(%a#0) : (!t) -> !t
    %c:2 = tf_executor.island wraps "tf.Neg"(%b#0) {_tpu_compilation_status = "k"} : (!t) -> !t
    tf_executor.fetch %c#0 : !t
  }
  return %r : !t
}

// -----

// ERROR: is on the boundary of two clusters
!t = tensor<i32>
func.func @shared(%x: !t) -> (!t, !t) {
  %r:2 = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (!t) -> !t
    %b:2 = tf_executor.island wraps "tf.Neg"(%a#0) {_tpu_compilation_status = "j"} : (!t) -> !t
    %c:2 = tf_executor.island wraps "tf.Neg"(%a#0) {_tpu_compilation_status = "k"} : (!t) -> !t
    tf_executor.fetch %b#0, %c#0 : !t, !t
  }
  return %r#0, %r#1 : !t, !t
}
