// RUN: passfuzz opt %s | FileCheck %s
// RUN: passfuzz opt %s --mlir-print-op-generic | passfuzz opt | FileCheck %s
// RUN: passfuzz opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: func.func @nodes
func.func @nodes(%x: tensor<i32>, %p: tensor<i1>, %u: tensor<*xi32>) -> tensor<i32> {
  %r = tf_executor.graph {
    // CHECK: %1 = "tf_executor.ControlTrigger"()
    %t = tf_executor.ControlTrigger
    // CHECK-NEXT: %2 = tf_executor.ControlTrigger %1, %1 {a}
    %t2 = tf_executor.ControlTrigger %t, %t {a}
    // CHECK-NEXT: tf_executor.Switch %arg0, %arg1, %1 : tensor<i32> {a}
    %s:3 = tf_executor.Switch %x, %p, %t : tensor<i32> {a}
    // CHECK-NEXT: tf_executor._SwitchN %arg0, %arg0 of 3 (%1, %2) : tensor<i32>
    %n:4 = tf_executor._SwitchN %x, %x of 3 (%t, %t2) : tensor<i32>
    // CHECK-NEXT: tf_executor.Merge %3#0, %3#1, %1 : tensor<i32>
    %m:3 = tf_executor.Merge %s#0, %s#1, %t : tensor<i32>
    // CHECK-NEXT: tf_executor.Merge %arg2 : (tensor<*xi32>) -> (tensor<*xi32>, tensor<i32>, !tf_executor.control)
    %m2:3 = "tf_executor.Merge"(%u) : (tensor<*xi32>) -> (tensor<*xi32>, tensor<i32>, !tf_executor.control)
    // CHECK-NEXT: tf_executor.Enter %arg0, %1 frame "f" parallel_iterations 3 constant : tensor<i32>
    %e:2 = tf_executor.Enter %x, %t frame "f" parallel_iterations 3 constant : tensor<i32>
    // CHECK-NEXT: %8:3 = tf_executor.NextIteration.Source : tensor<i32>
    %next:3 = tf_executor.NextIteration.Source : tensor<i32>
    // CHECK-NEXT: tf_executor.NextIteration.Sink[%8#1] %7#0, %7#1 : tensor<i32>
    tf_executor.NextIteration.Sink [%next#1] %e#0, %e#1 : tensor<i32>
    // CHECK-NEXT: tf_executor.LoopCond %arg1, %1 : tensor<i1>
    %l:2 = tf_executor.LoopCond %p, %t : tensor<i1>
    // CHECK-NEXT: tf_executor.Exit %7#0 : tensor<i32>
    %out:2 = tf_executor.Exit %e#0 : tensor<i32>
    // CHECK-NEXT: tf_executor.island(%1) wraps "tf.Neg"(%arg0)
    %i:2 = tf_executor.island(%t) {
      %y = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
      tf_executor.yield %y : tensor<i32>
    }
    // CHECK-NEXT: tf_executor.island {
    // CHECK-NEXT: tf_executor.yield
    // CHECK-NEXT: } {a}
    %j = tf_executor.island {} {a}
    // CHECK-NEXT: tf_executor.fetch %arg0, %1 : tensor<i32>, !tf_executor.control
    tf_executor.fetch %x, %t : tensor<i32>, !tf_executor.control
  }
  return %r : tensor<i32>
}

// CHECK: tfg.graph #tf_type.version<producer = 42, min_consumer = 33, bad_consumers = [1, 2]> {
// CHECK-NEXT: %0:2 = flip(%1#0) [%1#1] name("call") : (tensor<i32>) -> (tensor<i32>)
// CHECK-NEXT: %1:2 = Const device("/cpu:0") name("x") {value = dense<9> : tensor<i32>}
// CHECK-NEXT: %2 = Print(%1#0) : tensor<i32>
tfg.graph #tf_type.version<producer = 42, min_consumer = 33, bad_consumers = [1, 2]> {
  %y, %cy = flip(%x) [%cx] name("call") : (tensor<i32>) -> (tensor<i32>)
  %x, %cx = Const device("/cpu:0") name("x") {value = dense<9> : tensor<i32>} : () -> (tensor<i32>)
  %c = Print(%x) : tensor<i32>
}

// CHECK: tfg.func @flip(%arg0: tensor<i32> {tfg.name = "a"}) -> (tensor<i32>) attributes {is_stateful} {
// CHECK-NEXT: %0:2 = Neg(%arg0) [%arg0.ctl] name("n")
// CHECK-NEXT: return(%0#0) [%0#1 {tfg.name = "c"}] : tensor<i32>
// GENERIC: "tfg.func"() <{arg_attrs = [{tfg.name = "a"}, {}], function_type = (tensor<i32>, !tf_type.control) -> tensor<i32>
tfg.func @flip(%a: tensor<i32> {tfg.name = "a"}) -> (tensor<i32>) attributes {is_stateful} {
  %n, %cn = Neg(%a) [%a.ctl] name("n") : (tensor<i32>) -> (tensor<i32>)
  return(%n) [%cn {tfg.name = "c"}] : tensor<i32>
}
