// RUN: passfuzz opt --sccp %s | FileCheck %s
// RUN: passfuzz check %s --pipeline sccp

// The value is 1 on every trip, since the other branch never runs.
// CHECK-LABEL: @round_a_loop
// CHECK: arith.constant true
// CHECK: ^bb2({{%[0-9]+}}: i32):
// CHECK-NEXT: [[ONE:%[0-9]+]] = arith.constant 1 : i32
// CHECK: return [[ONE]]
func.func @round_a_loop(%n: index, %x: i32) -> i32 {
  %zero = arith.constant 0 : index
  %step = arith.constant 1 : index
  %one = arith.constant 1 : i32
  cf.br ^head(%zero, %one : index, i32)
^head(%i: index, %v: i32):
  %is_one = arith.cmpi eq, %v, %one : i32
  cf.cond_br %is_one, ^latch(%v : i32), ^latch(%x : i32)
^latch(%w: i32):
  %next = arith.addi %i, %step : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^head(%next, %w : index, i32), ^end
^end:
  return %w : i32
}

// CHECK-LABEL: @through_slots
// CHECK: arith.constant 1 : i8
// CHECK-NOT: scf.for
// CHECK: return
func.func @through_slots(%n: i8) -> i8 {
  %one = arith.constant 1 : i8
  %r = scf.for %i = %one to %n step %one iter_args(%v = %one) -> i8 : i8 {
    %square = arith.muli %v, %v : i8
    scf.yield %square : i8
  }
  return %r : i8
}

// CHECK-LABEL: @hidden
// CHECK: [[FOUR:%[0-9]+]] = arith.constant 4
// CHECK-NEXT: return [[FOUR]]
func.func private @hidden(%x: i32) -> i32 {
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}

// CHECK-LABEL: @visible
// CHECK-NEXT: arith.addi %arg0, %arg0
func.func @visible(%x: i32) -> i32 {
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}

// CHECK-LABEL: @calls
// CHECK: [[FOUR:%[0-9]+]] = arith.constant 4
// CHECK: [[OTHER:%[0-9]+]] = call @visible
// CHECK: return [[FOUR]], [[OTHER]]
func.func @calls() -> (i32, i32) {
  %two = arith.constant 2 : i32
  %a = call @hidden(%two) : (i32) -> i32
  %b = call @visible(%two) : (i32) -> i32
  return %a, %b : i32, i32
}

// This condition may only yield its own argument, constant or not.
// CHECK-LABEL: @forwarded
// CHECK: ^bb0([[OWN:%arg[0-9]+]]: tensor<i8>):
// CHECK-NEXT: "tf.Yield"(%arg0, [[OWN]])
func.func @forwarded(%again: tensor<i1>) -> tensor<i1> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i8>} : () -> tensor<i8>
  %r = "tf.WhileRegion"(%zero) ({
  ^bb0(%x: tensor<i8>):
    "tf.Yield"(%again, %x) : (tensor<i1>, tensor<i8>) -> ()
  }, {
  ^bb0(%x: tensor<i8>):
    "tf.Yield"(%x) : (tensor<i8>) -> ()
  }) {is_stateless = false} : (tensor<i8>) -> tensor<i8>
  return %again : tensor<i1>
}
