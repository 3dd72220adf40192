// RUN: passfuzz opt --canonicalize %s | FileCheck %s
// RUN: passfuzz check %s --pipeline canonicalize

func.func private @effect(i32)

// CHECK-LABEL: @if_to_select
// CHECK-NEXT: arith.select %arg0, %arg2, %arg1
// CHECK-NEXT: return
func.func @if_to_select(%c: i1, %a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %not -> i32 {
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: @neighbours
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: [[SQUARE:%[0-9]+]] = arith.muli
// CHECK-NEXT: call @effect([[SQUARE]])
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @neighbours(%c: i1, %x: i32) {
  %r = scf.if %c -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %c {
    func.call @effect(%r) : (i32) -> ()
  }
  return
}

// CHECK-LABEL: @one_trip
// CHECK-NEXT: arith.constant -100
// CHECK-NEXT: arith.addi %arg0, %0
// CHECK-NEXT: return
func.func @one_trip(%x: i8) -> i8 {
  %lower = arith.constant -100 : i8
  %upper = arith.constant 20 : i8
  %step = arith.constant 120 : i8
  %r = scf.for %i = %lower to %upper step %step iter_args(%sum = %x) -> i8 : i8 {
    %next = arith.addi %sum, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}

// One slot is passed through, and two count alike.
// CHECK-LABEL: @slots
// CHECK: [[R:%[0-9]+]] = scf.while (%arg2 = %0) : (i32) -> i32
// CHECK: return %arg1, [[R]], [[R]]
func.func @slots(%n: i32, %x: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:3 = scf.while (%same = %x, %i = %zero, %j = %zero) : (i32, i32, i32) -> (i32, i32, i32) {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %same, %i, %j : i32, i32, i32
  } do {
  ^bb0(%same: i32, %i: i32, %j: i32):
    %next = arith.addi %i, %one : i32
    scf.yield %same, %next, %next : i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// CHECK-LABEL: @blocks
// CHECK-NEXT: call @effect(%arg0)
// CHECK-NEXT: return %arg0
func.func @blocks(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  cf.switch %two : i32, [default: ^loop(%x : i32), 2: ^taken]
^loop(%y: i32):
  %z = arith.addi %y, %two : i32
  cf.br ^loop(%z : i32)
^taken:
  call @effect(%x) : (i32) -> ()
  cf.br ^end(%x : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @dead_cycle
// CHECK-NOT: arith.muli
// CHECK: return
func.func @dead_cycle(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one, %one : i32, i32)
^loop(%i: i32, %product: i32):
  %next = arith.addi %i, %one : i32
  %more = arith.muli %product, %i : i32
  %again = arith.cmpi slt, %next, %n : i32
  cf.cond_br %again, ^loop(%next, %more : i32, i32), ^end
^end:
  return %next : i32
}

// CHECK-LABEL: @indirect
// CHECK-NEXT: call @effect(%arg0)
func.func @indirect(%x: i32) {
  %f = func.constant @effect : (i32) -> ()
  func.call_indirect %f(%x) : (i32) -> ()
  return
}
