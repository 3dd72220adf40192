// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.float-same-operands
// pipeline: canonicalize
// disabled-guard: arith.cancels-without-nan
// entry: @main
// argument: 0.0 : f32
// expected: 0x7FC00000 : f32
// actual: 1.0 : f32
// RUN: passfuzz replay %s --disable-guard arith.cancels-without-nan
module {
  func.func @main(%arg0: f32) -> f32 {
    %0 = arith.divf %arg0, %arg0 : f32
    return %0 : f32
  }
}
