// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.compare-range
// pipeline: canonicalize
// disabled-guard: arith.range-inside-agrees
// entry: @main
// argument: -128 : i8
// expected: true
// actual: false
// RUN: passfuzz replay %s --disable-guard arith.range-inside-agrees
module {
  func.func @main(%arg0: i8) -> i1 {
    %0 = arith.constant -128 : i8
    %1 = arith.cmpi eq, %arg0, %0 : i8
    return %1 : i1
  }
}
