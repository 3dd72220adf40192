// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.compare-difference
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.difference-never-wraps
// entry: @main
// argument: 1 : i8
// expected: true
// actual: false
// RUN: passfuzz replay %s --disable-guard arith.difference-never-wraps
module {
  func.func @main(%arg0: i8) -> i1 {
    %0 = arith.constant 0 : i8
    %1 = arith.subi %0, %arg0 : i8
    %2 = arith.cmpi ugt, %1, %0 : i8
    return %2 : i1
  }
}
