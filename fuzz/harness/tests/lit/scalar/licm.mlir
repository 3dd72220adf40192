// RUN: passfuzz opt --loop-invariant-code-motion %s | FileCheck %s
// RUN: passfuzz check %s --pipeline loop-invariant-code-motion

func.func private @effect(i8)

// CHECK-LABEL: @main
// CHECK: arith.muli %arg1, %arg1
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.remui
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: call @effect
func.func @main(%n: i8, %x: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %three = arith.constant 3 : i8
  %minus_one = arith.constant -1 : i8
  scf.for %i = %zero to %n step %one : i8 {
    scf.for %j = %zero to %three step %one : i8 {
      %square = arith.muli %x, %x : i8
      %third = arith.divsi %square, %three : i8
      %sum = arith.addi %third, %i : i8
      %may_trap = arith.remui %sum, %n : i8
      %may_overflow = arith.divsi %x, %minus_one : i8
      func.call @effect(%sum) : (i8) -> ()
    }
  }
  return
}
