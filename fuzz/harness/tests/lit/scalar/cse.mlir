// RUN: passfuzz opt --cse %s | FileCheck %s
// RUN: passfuzz check %s --pipeline cse

func.func private @effect(i32) -> i32

// CHECK-LABEL: @flags
// CHECK-NEXT: arith.addi %arg0, %arg1 :
// CHECK-NEXT: arith.addi %arg0, %arg1 overflow<nsw>
// CHECK-NEXT: call @effect
// CHECK-NEXT: call @effect
// CHECK-NEXT: return %0, %0, %1, %2, %3
func.func @flags(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %plain = arith.addi %a, %b : i32
  %swapped = arith.addi %b, %a : i32
  %flagged = arith.addi %a, %b overflow<nsw> : i32
  %first = call @effect(%a) : (i32) -> i32
  %second = call @effect(%a) : (i32) -> i32
  return %plain, %swapped, %flagged, %first, %second : i32, i32, i32, i32, i32
}

// The two ifs merge, but neither dominates the last product with its own.
// CHECK-LABEL: @regions
// CHECK-NEXT: [[IF:%[0-9]+]] = scf.if
// CHECK-NOT: scf.if
// CHECK: else
// CHECK: [[LAST:%[0-9]+]] = arith.muli
// CHECK-NEXT: return [[IF]], [[IF]], [[LAST]]
func.func @regions(%c: i1, %x: i32) -> (i32, i32, i32) {
  %a = scf.if %c -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  %b = scf.if %c -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  %last = arith.muli %x, %x : i32
  return %a, %b, %last : i32, i32, i32
}

// CHECK-LABEL: @reads
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: return %0, %0, %1
!variable = tensor<!tf_type.resource<tensor<i32>>>
func.func @reads(%v: !variable, %x: tensor<i32>) -> (tensor<i32>, tensor<i32>, tensor<i32>) {
  %a = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<i32>
  %b = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<i32>
  "tf.AssignVariableOp"(%v, %x) : (!variable, tensor<i32>) -> ()
  %c = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<i32>
  return %a, %b, %c : tensor<i32>, tensor<i32>, tensor<i32>
}
