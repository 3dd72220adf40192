// RUN: passfuzz run %s --entry merge --arg 5 --arg false | FileCheck %s --check-prefix=MERGE
// RUN: passfuzz run %s --entry trigger --arg 5 --arg false | FileCheck %s --check-prefix=FIVE
// RUN: passfuzz run %s --entry killed --arg 5 --arg true | FileCheck %s --check-prefix=FIVE
// RUN: exits 1 passfuzz run %s --entry killed --arg 5 --arg false 2>&1 | FileCheck %s --check-prefix=DEAD
// RUN: passfuzz run %s --entry last --arg -1 | FileCheck %s --check-prefix=LAST
// RUN: passfuzz run %s --entry pruned --arg 5 --arg 1 --effects | FileCheck %s --check-prefix=PRUNED
// RUN: exits 1 passfuzz run %s --entry racing --arg 5 --arg 1 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: exits 3 passfuzz check %s %s --entry ambiguous
!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>

// A dead control operand leaves a Merge live.
// MERGE: dense<5>
// MERGE-NEXT: dense<1>
func.func @merge(%x: !t, %p: tensor<i1>) -> (!t, !t) {
  %r:2 = tf_executor.graph {
    %f, %t, %c = tf_executor.Switch %x, %p : !t
    %n, %cn = tf_executor.island wraps "tf.Neg"(%t) : (!t) -> !t
    %m, %i, %cm = tf_executor.Merge %n, %f, %cn : !t
    tf_executor.fetch %m, %i, %cn : !t, !t, !tf_executor.control
  }
  return %r#0, %r#1 : !t, !t
}

// FIVE: dense<5>
func.func @trigger(%x: !t, %p: tensor<i1>) -> !t {
  %r = tf_executor.graph {
    %f, %t, %c = tf_executor.Switch %x, %p : !t
    %n, %cn = tf_executor.island wraps "tf.Neg"(%t) : (!t) -> !t
    %live = tf_executor.ControlTrigger %cn
    %y, %cy = tf_executor.island(%live, %c) wraps "tf.Identity"(%x) : (!t) -> !t
    tf_executor.fetch %y : !t
  }
  return %r : !t
}

// An island is dead even if only an unused op captures the dead value.
// DEAD: operand #0 is dead
func.func @killed(%x: !t, %p: tensor<i1>) -> !t {
  %r = tf_executor.graph {
    %f, %t, %c = tf_executor.Switch %x, %p : !t
    %y, %cy = tf_executor.island {
      %n = "tf.Neg"(%t) : (!t) -> !t
      tf_executor.yield %x : !t
    }
    tf_executor.fetch %y : !t
  }
  return %r : !t
}

// LAST: dense<2>
func.func @last(%x: !t) -> !t {
  %r = tf_executor.graph {
    %s:4 = tf_executor._SwitchN %x, %x of 3 : !t
    %m:3 = tf_executor.Merge %s#0, %s#1, %s#2 : (!t, !t, !t) -> (!t, !t, !tf_executor.control)
    tf_executor.fetch %m#1 : !t
  }
  return %r : !t
}

// PRUNED: variable 0 = dense<1>
func.func @pruned(%x: !t, %v: !var) {
  tf_executor.graph {
    %w = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
  }
  return
}

// RACE: race in tf.ReadVariableOp
func.func @racing(%x: !t, %v: !var) -> !t {
  %r = tf_executor.graph {
    %w = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
    %y, %c = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!var) -> !t
    tf_executor.fetch %y, %w : !t, !tf_executor.control
  }
  return %r : !t
}

func.func @ambiguous(%x: !t, %y: !t) -> !t {
  %r = tf_executor.graph {
    %m:3 = tf_executor.Merge %x, %y : !t
    tf_executor.fetch %m#0 : !t
  }
  return %r : !t
}
