// RUN: passfuzz run %s | FileCheck %s
// RUN: passfuzz check %s %s
// RUN: not passfuzz run %s --fuel 500

// A loop is compiled once it has run for a while. This one mixes scalars, calls, a branch that
// captures scalars, and a tensor. `check` holds it against a run that compiles nothing.
// CHECK: dense<19625> : tensor<i32>
// CHECK-NEXT: dense<[70356, 70369, 59944, 59956]> : tensor<4xi32>
// CHECK-NEXT: dense<50> : tensor<i32>
!s = tensor<i32>
!t = tensor<4xi32>
func.func @main() -> (!s, !t, !s) {
  %zero = stablehlo.constant dense<0> : !s
  %one = stablehlo.constant dense<1> : !s
  %zeros = stablehlo.constant dense<0> : !t
  %r:3 = stablehlo.while(%sum = %zero, %table = %zeros, %i = %zero) : !s, !t, !s
  cond {
    %end = stablehlo.constant dense<50> : !s
    %go = stablehlo.compare LT, %i, %end : (!s, !s) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %is_even = func.call @is_even(%i) : (!s) -> tensor<i1>
    %term = "stablehlo.if"(%is_even) ({
      %square = stablehlo.multiply %i, %i : !s
      stablehlo.return %square : !s
    }, {
      stablehlo.return %one : !s
    }) : (tensor<i1>) -> !s
    %next = stablehlo.add %sum, %term : !s
    %four = stablehlo.constant dense<4> : !s
    %at = stablehlo.remainder %i, %four : !s
    %old = stablehlo.dynamic_slice %table, %at, sizes = [1] : (!t, !s) -> tensor<1xi32>
    %wide = stablehlo.reshape %next : (!s) -> tensor<1xi32>
    %new = stablehlo.add %old, %wide : tensor<1xi32>
    %updated = stablehlo.dynamic_update_slice %table, %new, %at : (!t, tensor<1xi32>, !s) -> !t
    %later = stablehlo.add %i, %one : !s
    stablehlo.return %next, %updated, %later : !s, !t, !s
  }
  return %r#0, %r#1, %r#2 : !s, !t, !s
}

func.func private @is_even(%x: !s) -> tensor<i1> {
  %bit = func.call @last_bit(%x) : (!s) -> tensor<i1>
  %not = stablehlo.not %bit : tensor<i1>
  return %not : tensor<i1>
}

func.func private @last_bit(%x: !s) -> tensor<i1> {
  %one = stablehlo.constant dense<1> : !s
  %bit = stablehlo.and %x, %one : !s
  %bool = stablehlo.convert %bit : (!s) -> tensor<i1>
  return %bool : tensor<i1>
}
