// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.extreme-of-special
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.extreme-with-nan
// entry: @main
// argument: 0x7FC00000 : f32
// expected: 0x7FC00000 : f32
// actual: 0xFF800000 : f32
// RUN: passfuzz replay %s --disable-guard arith.extreme-with-nan
module {
  func.func @main(%arg0: f32) -> f32 {
    %0 = arith.constant 0xFF800000 : f32
    %1 = arith.minimumf %arg0, %0 : f32
    return %1 : f32
  }
}
