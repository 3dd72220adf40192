// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.redo-scaling
// pipeline: canonicalize
// disabled-guard: arith.scaling-is-exact
// entry: @main
// argument: 1 : i8
// argument: 1 : i8
// expected: 0 : i8
// actual: 1 : i8
// RUN: passfuzz replay %s --disable-guard arith.scaling-is-exact
module {
  func.func @main(%arg0: i8, %arg1: i8) -> i8 {
    %0 = arith.shrui %arg0, %arg1 : i8
    %1 = arith.shli %0, %arg1 : i8
    return %1 : i8
  }
}
