// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.add-zero
// pipeline: canonicalize
// disabled-guard: arith.sum-keeps-zero-sign
// entry: @main
// argument: -0.0 : f32
// expected: 0.0 : f32
// actual: -0.0 : f32
// RUN: passfuzz replay %s --disable-guard arith.sum-keeps-zero-sign
module {
  func.func @main(%arg0: f32) -> f32 {
    %0 = arith.constant 0.000000e+00 : f32
    %1 = arith.addf %arg0, %0 : f32
    return %1 : f32
  }
}
