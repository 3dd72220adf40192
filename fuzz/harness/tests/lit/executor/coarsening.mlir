// RUN: passfuzz opt %s --tf-executor-island-coarsening | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-executor-island-coarsening
!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>

// Islands with no edge between them meet at the fetch, and only what is used is yielded.
// CHECK-LABEL: @apart
// CHECK: %1:3 = tf_executor.island {
// CHECK-COUNT-3: "tf.
// CHECK: tf_executor.fetch %1#0, %1#1, %1#2 :
func.func @apart(%x: !t, %v: !var) -> (!t, !t) {
  %r:2 = tf_executor.graph {
    %a, %ca = tf_executor.island wraps "tf.Neg"(%x) : (!t) -> !t
    %b, %cb = tf_executor.island wraps "tf.Abs"(%x) : (!t) -> !t
    %w = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
    tf_executor.fetch %a, %b, %w : !t, !t, !tf_executor.control
  }
  return %r#0, %r#1 : !t, !t
}

// What follows a whole conditional is as live as what precedes it.
// CHECK-LABEL: @rejoined
// CHECK: tf_executor.Merge
// CHECK-NEXT: tf_executor.island {
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: "tf.AddV2"
func.func @rejoined(%x: !t, %p: tensor<i1>) -> !t {
  %r = tf_executor.graph {
    %a, %ca = tf_executor.island wraps "tf.Neg"(%x) : (!t) -> !t
    %s:3 = tf_executor.Switch %x, %p : !t
    %m:3 = tf_executor.Merge %s#0, %s#1 : !t
    %b, %cb = tf_executor.island wraps "tf.AddV2"(%a, %m#1) : (!t, !t) -> !t
    tf_executor.fetch %b : !t
  }
  return %r : !t
}

// A write that is not fetched, and a fetched control that may be dead, stay apart.
// CHECK-LABEL: @idle
// CHECK-COUNT-2: wraps "tf.AssignVariableOp"
func.func @idle(%x: !t, %p: tensor<i1>, %v: !var, %u: !var) -> !t {
  %r = tf_executor.graph {
    %a, %ca = tf_executor.island wraps "tf.Neg"(%x) : (!t) -> !t
    %s:3 = tf_executor.Switch %x, %p : !t
    %never = tf_executor.island wraps "tf.AssignVariableOp"(%v, %a) : (!var, !t) -> ()
    %maybe = tf_executor.island wraps "tf.AssignVariableOp"(%u, %s#1) : (!var, !t) -> ()
    tf_executor.fetch %a, %maybe : !t, !tf_executor.control
  }
  return %r : !t
}
