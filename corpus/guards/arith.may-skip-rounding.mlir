// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.extf-of-truncf
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.may-skip-rounding
// entry: @main
// argument: 256.00003 : f32
// expected: 256.0 : f32
// actual: 256.00003 : f32
// RUN: passfuzz replay %s --disable-guard arith.may-skip-rounding
module {
  func.func @main(%arg0: f32) -> f32 {
    %0 = arith.truncf %arg0 : f32 to bf16
    %1 = arith.extf %0 : bf16 to f32
    return %1 : f32
  }
}
