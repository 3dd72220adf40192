// RUN: passfuzz opt %s --tf-executor-convert-control-to-data-outputs -o %t
// RUN: FileCheck %s < %t
// RUN: passfuzz check %s %t --arg 3 --arg 1 --arg 2

// An access that does not wait for its chain races with itself in the iteration before.
// RUN: sed 's/island(.*) wraps "tf.AssignSub/island wraps "tf.AssignSub/' %t > %t.loose
// RUN: exits 1 passfuzz check %s %t.loose --arg 3 --arg 1 --arg 2 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: race in tf.AssignSubVariableOp

// RUN: sed 's/"tf.NoOp"/"tf.UnknownEffect"/' %s | passfuzz opt --tf-executor-convert-control-to-data-outputs | FileCheck %s --check-prefix=KEPT
// KEPT-NOT: tf.Identity
// RUN: passfuzz opt %s --tf-executor-island-coarsening | not passfuzz opt --tf-executor-convert-control-to-data-outputs 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: must wrap one op
!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>

// CHECK: "tf.While"(%arg0, %arg1, %arg2, %0#0, %0#0)
func.func @main(%n: !t, %v: !var, %u: !var) {
  tf_executor.graph {
    %w:4 = tf_executor.island wraps "tf.While"(%n, %v, %u) {cond = @more, body = @step, is_stateless = false} : (!t, !var, !var) -> (!t, !var, !var)
    tf_executor.fetch %w#3 : !tf_executor.control
  }
  return
}

func.func private @more(%n: !t, %v: !var, %u: !var) -> !t {
  %r = tf_executor.graph { tf_executor.fetch %n : !t }
  return %r : !t
}

// CHECK-LABEL: @step
// CHECK: [[U:%[0-9]+]]:2 = tf_executor.island wraps "tf.Identity"(%arg4)
// CHECK: [[V:%[0-9]+]]:2 = tf_executor.island wraps "tf.Identity"(%arg3)
// CHECK: [[ADD:%[0-9]+]] = tf_executor.island([[V]]#1) wraps "tf.AssignAddVariableOp"
// CHECK: [[SUB:%[0-9]+]] = tf_executor.island([[U]]#1) wraps "tf.AssignSubVariableOp"
// CHECK-NOT: tf.NoOp
// CHECK: tf_executor.island([[ADD]]) wraps "tf.Identity"(%arg3)
// CHECK: tf_executor.island([[SUB]]) wraps "tf.Identity"(%arg4)
// CHECK-NOT: !tf_executor.control
func.func private @step(%n: !t, %v: !var, %u: !var) -> (!t, !var, !var) {
  %r:3 = tf_executor.graph {
    %a = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %n) : (!var, !t) -> ()
    %b = tf_executor.island wraps "tf.AssignSubVariableOp"(%u, %n) : (!var, !t) -> ()
    %one:2 = tf_executor.island wraps "tf.Const"() {value = dense<1> : !t} : () -> !t
    %m:2 = tf_executor.island wraps "tf.Sub"(%n, %one#0) : (!t, !t) -> !t
    %done = tf_executor.island(%a, %b) wraps "tf.NoOp"() : () -> ()
    tf_executor.fetch %m#0, %v, %u, %done : !t, !var, !var, !tf_executor.control
  }
  return %r#0, %r#1, %r#2 : !t, !var, !var
}
