// RUN: passfuzz opt %s --mlir-print-op-generic | passfuzz opt | FileCheck %s --check-prefix TEXT
// RUN: passfuzz run %s --entry order --arg "dense<1>" --arg "dense<2>" --arg "dense<10>" | FileCheck %s
// RUN: exits 1 passfuzz run %s --entry shared_write --arg "dense<1>" --arg "dense<2>" 2>&1 | FileCheck %s --check-prefix RACE
// RUN: exits 1 passfuzz run %s --entry regions --arg "dense<1>" --arg "dense<2>" 2>&1 | FileCheck %s --check-prefix RACE
// RUN: exits 1 passfuzz run %s --entry tagged --arg "dense<1>" --arg "dense<2>" --arg "dense<3>" 2>&1 | FileCheck %s --check-prefix RACE

// RACE: race in tf.
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>

// TEXT: :4 = tf_device.replicate([%arg0, %arg1] as %arg3: tensor<i32>, %arg2 as %arg4: tensor<i32>) {devices = {CORE = ["a", "b"]}, n = 2 : i32}
// CHECK: dense<1>
// CHECK-NEXT: dense<2>
// CHECK-NEXT: dense<11>
// CHECK-NEXT: dense<12>
func.func @order(%a: !t, %b: !t, %c: !t) -> (!t, !t, !t, !t) {
  %r:4 = tf_device.replicate(%c as %shared: !t, [%a, %b] as %own: !t) {n = 2 : i32, devices = {CORE = ["a", "b"]}} {
    %sum = "tf.AddV2"(%own, %shared) : (!t, !t) -> !t
    tf_device.return %own, %sum : !t, !t
  }
  return %r#0, %r#1, %r#2, %r#3 : !t, !t, !t, !t
}

func.func @shared_write(%x: !t, %v: !var) {
  tf_device.replicate {n = 2 : i32} {
    "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
  }
  return
}

func.func @regions(%x: !t, %v: !var) -> !t {
  %r = "tf_device.parallel_execute"() ({
    "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
    tf_device.return
  }, {
    %seen = "tf.ReadVariableOp"(%v) : (!var) -> !t
    tf_device.return %seen : !t
  }) : () -> !t
  return %r : !t
}

// Each op alone is fine, but replica 0 reads what replica 1 writes.
func.func @tagged(%x: !t, %v: !var, %w: !var) -> !t {
  "tf.TPUReplicateMetadata"() {_replication_info = "k", num_replicas = 2 : i64} : () -> ()
  %own = "tf.TPUReplicatedInput"(%v, %w) : (!var, !var) -> !var
  "tf.AssignVariableOp"(%own, %x) {_replication_info = "k"} : (!var, !t) -> ()
  %seen = "tf.ReadVariableOp"(%w) {_replication_info = "k"} : (!var) -> !t
  return %seen : !t
}
