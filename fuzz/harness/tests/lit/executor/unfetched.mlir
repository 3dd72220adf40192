// Making a node run that nothing fetched is not held against a pass.
// RUN: sed 's/tf_executor.fetch %x : !t/tf_executor.fetch %x, %w : !t, !tf_executor.control/' %s > %t
// RUN: exits 3 passfuzz check %s %t --arg 1 --arg 2 2>&1 | FileCheck %s --check-prefix=EXCUSED
// RUN: exits 1 passfuzz check %t %s
// RUN: passfuzz check %s --pipeline tf-executor-graph-pruning
// RUN: passfuzz opt %s --tf-executor-graph-pruning | FileCheck %s
!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>

// EXCUSED: contested
// CHECK: tf_executor.graph {
// CHECK-NEXT: tf_executor.fetch
func.func @main(%x: !t, %v: !var) -> !t {
  %r = tf_executor.graph {
    %w = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
    tf_executor.fetch %x : !t
  }
  return %r : !t
}

// CHECK: tf_executor.graph {
// CHECK-NEXT: tf_executor.fetch
func.func private @idle_loop(%x: !t) {
  tf_executor.graph {
    %e:2 = tf_executor.Enter %x frame "idle" : !t
    %n:3 = tf_executor.NextIteration.Source : !t
    %m:3 = tf_executor.Merge %e#0, %n#0 : !t
    tf_executor.NextIteration.Sink[%n#1] %m#0 : !t
  }
  return
}
