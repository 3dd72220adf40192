// RUN: passfuzz opt --allow-unregistered-dialect --canonicalize --cse %s | FileCheck %s

// Constants stay in their island, and the unused op is what makes the second island wait.
// CHECK-LABEL: @islands
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.island
// CHECK-NEXT: arith.constant 6 : i32
// CHECK: tf_executor.island
// CHECK-NEXT: arith.muli
func.func @islands() -> i32 {
  %r = tf_executor.graph {
    %a, %first = tf_executor.island {
      %three = arith.constant 3 : i32
      %six = arith.addi %three, %three : i32
      "test.effect"(%six) : (i32) -> ()
      tf_executor.yield %six : i32
    }
    %second = tf_executor.island {
      %unused = arith.muli %a, %a : i32
      "test.effect"() : () -> ()
      tf_executor.yield
    }
    tf_executor.fetch %a, %second : i32, !tf_executor.control
  }
  return %r : i32
}

// An unknown op may hold a graph, with an op that uses its own result.
// CHECK-LABEL: @cycle
// CHECK-NEXT: "test.graph"
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: %1 = arith.addi %1, %0
func.func @cycle() {
  "test.graph"() ({
    %zero = arith.constant 0 : i32
    %x = arith.addi %x, %zero : i32
    "test.use"(%x) : (i32) -> ()
  }) : () -> ()
  return
}
