// passfuzz finding, format 1
// kind: wrong-result
// blame: arith-expand.float-extreme
// pipeline: arith-expand
// disabled-guard: arith-expand.no-nan
// entry: @main
// argument: 0.0 : f32
// argument: 0x7FC00000 : f32
// expected: 0x7FC00000 : f32
// actual: 0.0 : f32
// RUN: passfuzz replay %s --disable-guard arith-expand.no-nan
module {
  func.func @main(%arg0: f32, %arg1: f32) -> f32 {
    %0 = arith.maximumf %arg0, %arg1 : f32
    return %0 : f32
  }
}
