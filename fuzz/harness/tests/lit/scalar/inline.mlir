// RUN: passfuzz opt --inline %s | FileCheck %s
// RUN: passfuzz check %s --pipeline inline

// CHECK-NOT: @square
func.func private @square(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: func.func private @magnitude
func.func private @magnitude(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %is_negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %is_negative, ^negate, ^keep
^negate:
  %negated = arith.subi %zero, %x : i32
  return %negated : i32
^keep:
  return %x : i32
}

// CHECK-LABEL: func.func private @endless
// CHECK-NEXT: call @endless
func.func private @endless() {
  call @endless() : () -> ()
  return
}

// A callee of several blocks fits in a function, but not in an if.
// CHECK-LABEL: @main
// CHECK-NEXT: arith.muli %arg1, %arg1
// CHECK-NEXT: cf.br ^bb1(%0 : i32)
// CHECK: scf.if
// CHECK-NEXT: call @magnitude
func.func @main(%c: i1, %x: i32) -> i32 {
  %a = call @square(%x) : (i32) -> i32
  %b = call @magnitude(%a) : (i32) -> i32
  %r = scf.if %c -> i32 {
    %inner = func.call @magnitude(%x) : (i32) -> i32
    scf.yield %inner : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}
