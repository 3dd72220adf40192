// RUN: passfuzz opt --tf-functional-control-flow-to-cfg %s | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-functional-control-flow-to-cfg

!t = tensor<i32>

// CHECK-LABEL: func.func @diamond
// CHECK: %[[TRUTH:.*]] = "tf.ToBool"(%arg0)
// CHECK-NEXT: %[[BIT:.*]] = tensor.extract %[[TRUTH]][]
// CHECK-NEXT: cf.cond_br %[[BIT]], ^bb1, ^bb2
// CHECK: call @decrement(%arg1)
// CHECK: "tf.Cast"(%arg1) <{Truncate = false}> : (tensor<i32>) -> tensor<*xi32>
// CHECK-NEXT: call @negate
// CHECK-NEXT: -> tensor<i32>
// CHECK-NEXT: cf.br ^bb3
// CHECK-NEXT: ^bb3(%[[JOINED:.*]]: tensor<i32>):
// CHECK-NEXT: return %[[JOINED]]
func.func @diamond(%p: tensor<f32>, %x: !t) -> !t {
  %y = "tf.If"(%p, %x) {then_branch = @decrement, else_branch = @negate, is_stateless = true} : (tensor<f32>, !t) -> !t
  return %y : !t
}

// CHECK-LABEL: func.func @loop
// CHECK: ^bb1(%[[TESTED:.*]]: tensor<*xi32>):
// CHECK-NEXT: call @negate(%[[TESTED]])
// CHECK: cf.cond_br %{{.*}}, ^bb2(%[[TESTED]] : tensor<*xi32>), ^bb3(%[[TESTED]] : tensor<*xi32>)
// CHECK: call @decrement
// CHECK: cf.br ^bb1
func.func @loop() -> !t {
  %n = "tf.Const"() {value = dense<3> : !t} : () -> !t
  %y = "tf.While"(%n) {cond = @negate, body = @decrement, is_stateless = true} : (!t) -> !t
  return %y : !t
}

// CHECK-LABEL: func.func @case_and_nested_ops_stay
// CHECK: "tf.Case"
// CHECK: "tf.If"
func.func @case_and_nested_ops_stay(%x: !t) -> !t {
  %a = "tf.Case"(%x, %x) {branches = [@decrement, @negate], is_stateless = true} : (!t, !t) -> !t
  %b = "tf.CaseRegion"(%a) ({
    %y = "tf.If"(%a, %x) {then_branch = @decrement, else_branch = @negate, is_stateless = true} : (!t, !t) -> !t
    "tf.Yield"(%y) : (!t) -> ()
  }) {is_stateless = true} : (!t) -> !t
  return %b : !t
}

func.func private @decrement(%x: !t) -> !t {
  %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
  %y = "tf.Sub"(%x, %one) : (!t, !t) -> !t
  return %y : !t
}

func.func private @negate(%x: tensor<*xi32>) -> tensor<*xi32> {
  %y = "tf.Neg"(%x) : (tensor<*xi32>) -> tensor<*xi32>
  return %y : tensor<*xi32>
}
