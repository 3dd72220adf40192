// RUN: passfuzz opt --canonicalize %s | FileCheck %s
// RUN: passfuzz opt --tfl-reduce-while %s | FileCheck %s --check-prefix=REDUCE
// RUN: passfuzz check %s --pipeline tfl-reduce-while,canonicalize

!t = tensor<i32>
!v = tensor<!tf_type.resource<tensor<i32>>>

// The second slot goes through an Identity, the third yields its initial value, and the last two swap.
// CHECK-LABEL: func.func @passed_through
// CHECK: %[[LOOP:.*]]:3 = "tf.WhileRegion"(%{{.*}}, %arg0, %arg1)
// CHECK: "tf.Yield"(%{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}) : (tensor<i1>,
// CHECK: return %arg0, %arg1, %[[LOOP]]#1
func.func @passed_through(%x: !t, %y: !t) -> (!t, !t, !t) {
  %zero = "tf.Const"() {value = dense<0> : !t} : () -> !t
  %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
  %w:5 = "tf.WhileRegion"(%zero, %x, %y, %x, %y) ({
  ^bb0(%i: !t, %a: !t, %b: !t, %c: !t, %d: !t):
    %go = "tf.Less"(%i, %one) : (!t, !t) -> tensor<i1>
    "tf.Yield"(%go, %i, %a, %b, %c, %d) : (tensor<i1>, !t, !t, !t, !t, !t) -> ()
  }, {
  ^bb0(%i: !t, %a: !t, %b: !t, %c: !t, %d: !t):
    %j = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %same = "tf.Identity"(%a) : (!t) -> !t
    "tf.Yield"(%j, %same, %y, %d, %c) : (!t, !t, !t, !t, !t) -> ()
  }) {is_stateless = true} : (!t, !t, !t, !t, !t) -> (!t, !t, !t, !t, !t)
  return %w#1, %w#2, %w#3 : !t, !t, !t
}

// CHECK-LABEL: func.func @cast_first
// CHECK: %[[CAST:.*]] = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<2xi32>) -> tensor<?xi32>
// CHECK: return %[[CAST]]
func.func @cast_first(%x: tensor<2xi32>) -> tensor<?xi32> {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %w = "tf.WhileRegion"(%x) ({
  ^bb0(%a: tensor<?xi32>):
    "tf.Yield"(%no) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<?xi32>):
    "tf.Yield"(%a) : (tensor<?xi32>) -> ()
  }) {is_stateless = true} : (tensor<2xi32>) -> tensor<?xi32>
  return %w : tensor<?xi32>
}

// A variable that is only read is captured, and one that is written is not. A loop with effects is not reduced.
// CHECK-LABEL: func.func @variables
// CHECK: "tfl.while"(%{{.*}}, %arg1)
// CHECK: "tf.ReadVariableOp"(%arg0)
// REDUCE-LABEL: func.func @variables
// REDUCE: "tfl.while"(%{{.*}}, %arg0, %arg1)
func.func @variables(%read: !v, %written: !v) {
  %two = arith.constant dense<2> : !t
  %w:3 = "tfl.while"(%two, %read, %written) ({
  ^bb0(%i: !t, %a: !v, %b: !v):
    %zero = arith.constant dense<0> : !t
    %go = tfl.greater(%i, %zero) : (!t, !t) -> tensor<i1>
    "tfl.yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: !t, %a: !v, %b: !v):
    %x = "tf.ReadVariableOp"(%a) : (!v) -> !t
    "tf.AssignAddVariableOp"(%b, %x) : (!v, !t) -> ()
    %j = tfl.sub %i, %two {fused_activation_function = "NONE"} : !t
    "tfl.yield"(%j, %a, %b) : (!t, !v, !v) -> ()
  }) : (!t, !v, !v) -> (!t, !v, !v)
  return
}

// The last two slots only feed each other. The third stays because the second depends on it.
// REDUCE-LABEL: func.func @needless
// REDUCE: "tfl.while"(%{{.*}}, %arg0, %arg0) (
// REDUCE: arith.constant dense<7>
// REDUCE-NOT: tfl.mul
// REDUCE: return
func.func @needless(%x: !t) -> !t {
  %one = arith.constant dense<1> : !t
  %w:5 = "tfl.while"(%one, %x, %x, %x, %x) ({
  ^bb0(%i: !t, %a: !t, %b: !t, %c: !t, %d: !t):
    %three = arith.constant dense<3> : !t
    %go = tfl.less(%i, %three) : (!t, !t) -> tensor<i1>
    "tfl.yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: !t, %a: !t, %b: !t, %c: !t, %d: !t):
    %seven = arith.constant dense<7> : !t
    %j = tfl.add %i, %one {fused_activation_function = "NONE"} : !t
    %e = tfl.mul %d, %seven {fused_activation_function = "NONE"} : !t
    "tfl.yield"(%j, %b, %j, %e, %c) : (!t, !t, !t, !t, !t) -> ()
  }) : (!t, !t, !t, !t, !t) -> (!t, !t, !t, !t, !t)
  return %w#1 : !t
}
