// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.select-compared
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.select-on-equality
// entry: @main
// argument: 0 : i8
// argument: -1 : i8
// expected: -1 : i8
// actual: 0 : i8
// RUN: passfuzz replay %s --disable-guard arith.select-on-equality
module {
  func.func @main(%arg0: i8, %arg1: i8) -> i8 {
    %0 = arith.cmpi slt, %arg0, %arg1 : i8
    %1 = arith.select %0, %arg0, %arg1 : i8
    return %1 : i8
  }
}
