// RUN: passfuzz run %s --entry equal --arg 'dense<1>'
// RUN: exits 1 passfuzz run %s --entry equal --arg 'dense<2>'
// RUN: passfuzz run %s --entry almost_equal --arg 'dense<1.00001>'
// RUN: exits 1 passfuzz run %s --entry almost_equal --arg 'dense<1.1>'
// RUN: passfuzz run %s --entry large --fuel 2000
// RUN: exits 3 passfuzz run %s --entry large --fuel 500
// RUN: passfuzz run %s --entry base_two | FileCheck %s --check-prefix=TWO
// RUN: passfuzz run %s --entry total_order | FileCheck %s --check-prefix=ORDER
// RUN: passfuzz run %s --entry empty_dot | FileCheck %s --check-prefix=DOT
// RUN: passfuzz run %s --entry near --arg 'dense<1.0000002>'
// RUN: exits 1 passfuzz run %s --entry near --arg 'dense<1.000001>' 2>&1 | FileCheck %s --check-prefix=FAR
// RUN: exits 3 passfuzz run %s --entry complex 2>&1 | FileCheck %s --check-prefix=COMPLEX
// RUN: exits 3 passfuzz run %s --entry huge 2>&1 | FileCheck %s --check-prefix=HUGE

// ORDER: dense<[0xFFC00000, -1.0, -0.0, 0.0, 0x7FC00000]>
func.func @total_order() -> tensor<5xf32> {
  %x = stablehlo.constant dense<[0.0, 0x7FC00000, -0.0, 0xFFC00000, -1.0]> : tensor<5xf32>
  %r = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %less = stablehlo.compare LT, %a, %b, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// DOT: dense<[0, 0]> : tensor<2xi32>
func.func @empty_dot() -> tensor<2xi32> {
  %a = stablehlo.constant dense<> : tensor<2x0xi32>
  %b = stablehlo.constant dense<> : tensor<0xi32>
  %r = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x0xi32>, tensor<0xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// FAR: element 0 is dense<1.000001> : tensor<f32>, but dense<1.0> : tensor<f32> was expected
func.func @near(%x: tensor<f32>) {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  stablehlo.custom_call @check.expect_close(%x, %one) {has_side_effect = true} : (tensor<f32>, tensor<f32>) -> ()
  return
}

// COMPLEX: no semantics in stablehlo.constant: of type () -> tensor<complex<f32>>
func.func @complex() {
  %0 = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  return
}

// HUGE: too large
func.func @huge() {
  %0 = stablehlo.iota dim = 0 : tensor<1000000x1000000xi32>
  return
}

// The square of 1 + 2^-12 ends in a bit that only a fused sum keeps: 2^-11 + 2^-24.
// TWO: dense<8.0> : tensor<f32>
// TWO-NEXT: dense<3.0> : tensor<f32>
// TWO-NEXT: dense<973079552> : tensor<i32>
func.func @base_two() -> (tensor<f32>, tensor<f32>, tensor<i32>) {
  %three = stablehlo.constant dense<3.0> : tensor<f32>
  %power = stablehlo.exp2 %three : tensor<f32>
  %logarithm = stablehlo.log2 %power : tensor<f32>
  %x = stablehlo.constant dense<1.000244140625> : tensor<f32>
  %less = stablehlo.constant dense<-1.0> : tensor<f32>
  %fused = stablehlo.fma %x, %x, %less : tensor<f32>
  %bits = stablehlo.bitcast_convert %fused : (tensor<f32>) -> tensor<i32>
  return %power, %logarithm, %bits : tensor<f32>, tensor<f32>, tensor<i32>
}

func.func @equal(%x: tensor<i32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  stablehlo.custom_call @check.expect_eq(%x, %one) {has_side_effect = true} : (tensor<i32>, tensor<i32>) -> ()
  return
}

func.func @almost_equal(%x: tensor<f32>) {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  stablehlo.custom_call @check.expect_almost_eq(%x, %one) {has_side_effect = true} : (tensor<f32>, tensor<f32>) -> ()
  return
}

// Work on many elements costs fuel, so a loop over large tensors ends in time.
func.func @large() {
  %0 = stablehlo.iota dim = 0 : tensor<8000xi32>
  return
}
