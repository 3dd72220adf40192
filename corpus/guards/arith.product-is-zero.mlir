// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.multiply-by-zero
// pipeline: canonicalize
// disabled-guard: arith.product-is-zero
// entry: @main
// argument: -19.0 : f32
// expected: -0.0 : f32
// actual: 0.0 : f32
// RUN: passfuzz replay %s --disable-guard arith.product-is-zero
module {
  func.func @main(%arg0: f32) -> f32 {
    %0 = arith.constant 0.000000e+00 : f32
    %1 = arith.mulf %0, %arg0 : f32
    return %1 : f32
  }
}
