// passfuzz finding, format 1
// kind: invalid-ir
// blame: arith.resize-of-extf
// pipeline: canonicalize
// disabled-guard: arith.same-float-format
// expected: valid IR
// actual: 'func.return' op needs (bf16) as the function's results, but got (f16)
// RUN: passfuzz replay %s --disable-guard arith.same-float-format
module {
  func.func @main(%arg0: f16) -> bf16 {
    %0 = arith.extf %arg0 : f16 to f32
    %1 = arith.truncf %0 : f32 to bf16
    return %1 : bf16
  }
}
