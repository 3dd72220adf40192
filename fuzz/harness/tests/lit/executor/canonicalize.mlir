// RUN: passfuzz opt %s --canonicalize | FileCheck %s
// RUN: passfuzz check %s --pipeline canonicalize
!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @only_fetch
// CHECK-NEXT: return %arg0
func.func @only_fetch(%x: !t) -> !t {
  %r = tf_executor.graph { tf_executor.fetch %x : !t }
  return %r : !t
}

// The island does not run, so its body must not move out.
// CHECK-LABEL: @unfetched
// CHECK-NEXT: return %arg0
func.func @unfetched(%x: !t, %v: !var) -> !t {
  %r = tf_executor.graph {
    %w = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
    tf_executor.fetch %x : !t
  }
  return %r : !t
}

// Empty islands that carry order or deadness stay.
// CHECK-LABEL: @kept
// CHECK-COUNT-3: tf_executor.yield
func.func @kept(%x: !t, %p: tensor<i1>, %v: !var) -> !t {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : !t
    %a, %ca = tf_executor.island { tf_executor.yield %s#1 : !t }
    %w = tf_executor.island(%ca) wraps "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
    %both = tf_executor.island(%w, %s#2) {}
    %b, %cb = tf_executor.island(%both) { tf_executor.yield %x : !t }
    %m:3 = tf_executor.Merge %s#0, %b : !t
    tf_executor.fetch %m#0 : !t
  }
  return %r : !t
}
