// RUN: passfuzz opt --tf-functional-control-flow-to-regions %s | FileCheck %s --check-prefix=REGIONS
// RUN: passfuzz opt --tf-functional-control-flow-to-regions --tf-region-control-flow-to-functional %s | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-functional-control-flow-to-regions,tf-region-control-flow-to-functional

!t = tensor<i32>

// REGIONS-LABEL: func.func @round_trip
// REGIONS-NEXT: %[[TRUTH:.*]] = "tf.ToBool"(%arg0)
// REGIONS-NEXT: "tf.IfRegion"(%[[TRUTH]]) <{_else_func_name = "negate", _then_func_name = "square", is_stateless = true}>
// REGIONS-NEXT: func.call @square(%arg1)
// REGIONS: func.call @negate(%arg1)
// REGIONS: {device = "cpu"}
// CHECK-LABEL: func.func @round_trip
// CHECK: <{else_branch = @negate, is_stateless = true, then_branch = @square}> {device = "cpu"}
func.func @round_trip(%p: !t, %x: !t) -> !t {
  %y = "tf.If"(%p, %x) {then_branch = @square, else_branch = @negate, is_stateless = true, device = "cpu"} : (!t, !t) -> !t
  return %y : !t
}

// What a loop captures is passed through it, and constants are copied.
// CHECK: func.func private @[[COND:.*]](%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<i1>
// CHECK-NEXT: dense<3>
// CHECK: func.func private @[[BODY:.*]](%arg0
// CHECK: return %{{.*}}, %{{.*}}, %arg2
// CHECK: func.func @captures
// CHECK: "tf.While"(%{{.*}}, %arg0, %arg1) <{body = @[[BODY]], cond = @[[COND]], is_stateless = true}>
func.func @captures(%start: !t, %step: !t) -> !t {
  %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
  %three = "tf.Const"() {value = dense<3> : !t} : () -> !t
  %w:2 = "tf.WhileRegion"(%one, %start) ({
  ^bb0(%i: !t, %sum: !t):
    %go = "tf.Less"(%i, %three) : (!t, !t) -> tensor<i1>
    "tf.Yield"(%go, %i, %sum) : (tensor<i1>, !t, !t) -> ()
  }, {
  ^bb0(%i: !t, %sum: !t):
    %j = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %more = "tf.AddV2"(%sum, %step) : (!t, !t) -> !t
    "tf.Yield"(%j, %more) : (!t, !t) -> ()
  }) {is_stateless = true} : (!t, !t) -> (!t, !t)
  return %w#1 : !t
}

func.func private @square(%x: !t) -> !t {
  %y = "tf.Square"(%x) : (!t) -> !t
  return %y : !t
}

func.func private @negate(%x: !t) -> !t {
  %y = "tf.Neg"(%x) : (!t) -> !t
  return %y : !t
}
