// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.undo-scaling
// pipeline: canonicalize
// disabled-guard: arith.scaling-never-wraps
// entry: @main
// argument: 1 : i8
// argument: -1 : i8
// expected: 127 : i8
// actual: -1 : i8
// RUN: passfuzz replay %s --disable-guard arith.scaling-never-wraps
module {
  func.func @main(%arg0: i8, %arg1: i8) -> i8 {
    %0 = arith.shli %arg1, %arg0 : i8
    %1 = arith.shrui %0, %arg0 : i8
    return %1 : i8
  }
}
