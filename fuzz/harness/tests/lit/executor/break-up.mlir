// RUN: passfuzz opt %s --tf-executor-break-up-islands | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-executor-break-up-islands
!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>

// Only effects that conflict stay in order, and all stay fetched.
// CHECK-LABEL: @effects
// CHECK: [[V:%[0-9]+]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg1
// CHECK-NEXT: [[U:%[0-9]+]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg2
// CHECK-NEXT: [[R:%[0-9]+]]:2 = tf_executor.island([[V]]) wraps "tf.ReadVariableOp"
// CHECK-NEXT: [[DONE:%[0-9]+]] = tf_executor.island([[U]], [[R]]#1) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch [[R]]#0, [[DONE]]
func.func @effects(%x: !t, %v: !var, %u: !var) -> !t {
  %r = tf_executor.graph {
    %y, %c = tf_executor.island {
      "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
      "tf.AssignVariableOp"(%u, %x) : (!var, !t) -> ()
      %read = "tf.ReadVariableOp"(%v) : (!var) -> !t
      tf_executor.yield %read : !t
    }
    tf_executor.fetch %y : !t
  }
  return %r : !t
}

// The write uses nothing of the Switch, but was dead with its island.
// CHECK-LABEL: @deadness
// CHECK: [[GATE:%[0-9]+]]:2 = tf_executor.island wraps "tf.Identity"(%1#1)
// CHECK-NEXT: tf_executor.island([[GATE]]#1) wraps "tf.AssignVariableOp"
func.func @deadness(%x: !t, %p: tensor<i1>, %v: !var) -> !t {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : !t
    %y, %c = tf_executor.island {
      "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
      %n = "tf.Neg"(%s#1) : (!t) -> !t
      tf_executor.yield %n : !t
    }
    %m:3 = tf_executor.Merge %s#0, %y : !t
    tf_executor.fetch %m#0 : !t
  }
  return %r : !t
}
