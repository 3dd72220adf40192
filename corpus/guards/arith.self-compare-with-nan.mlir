// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.compare-floats
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.self-compare-with-nan
// entry: @main
// argument: 0x7FC00000 : f32
// expected: false
// actual: true
// RUN: passfuzz replay %s --disable-guard arith.self-compare-with-nan
module {
  func.func @main(%arg0: f32) -> i1 {
    %0 = arith.cmpf oeq, %arg0, %arg0 : f32
    return %0 : i1
  }
}
