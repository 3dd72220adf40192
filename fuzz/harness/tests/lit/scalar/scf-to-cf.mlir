// RUN: passfuzz opt --convert-scf-to-cf %s | FileCheck %s
// RUN: passfuzz check %s --pipeline convert-scf-to-cf

// CHECK-LABEL: @loop
// CHECK: cf.br ^bb1(%0, %0 : i8, i8)
// CHECK: arith.cmpi ult
// CHECK-NOT: scf.
// CHECK: return
func.func @loop(%n: i8, %c: i1) -> i8 {
  %one = arith.constant 1 : i8
  %r = scf.for unsigned %i = %one to %n step %one iter_args(%sum = %one) -> i8 : i8 {
    %next = scf.if %c -> i8 {
      scf.yield %i : i8
    } else {
      %more = arith.addi %sum, %i : i8
      scf.yield %more : i8
    }
    scf.yield %next : i8
  }
  return %r : i8
}

// CHECK-LABEL: @doubling
// CHECK-NOT: scf.
// CHECK: cf.cond_br
// CHECK: return
func.func @doubling(%x: i8) -> i8 {
  %r = scf.while (%v = %x) : (i8) -> i8 {
    %zero = arith.constant 0 : i8
    %more = arith.cmpi sgt, %v, %zero : i8
    scf.condition(%more) %v : i8
  } do {
  ^bb0(%v: i8):
    %twice = arith.addi %v, %v : i8
    scf.yield %twice : i8
  }
  return %r : i8
}

// CHECK-LABEL: @wide_selector
// CHECK-NEXT: arith.index_cast %arg0 : index to i64
// CHECK: 4294967299: ^bb
func.func @wide_selector(%n: index, %a: i32, %b: i32) -> i32 {
  %r = scf.index_switch %n -> i32
  case 4294967299 {
    scf.yield %a : i32
  }
  default {
    scf.yield %b : i32
  }
  return %r : i32
}
