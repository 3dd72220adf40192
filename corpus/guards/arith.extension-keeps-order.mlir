// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.compare-narrow
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.extension-keeps-order
// entry: @main
// argument: -1 : i8
// argument: 0 : i8
// expected: true
// actual: false
// RUN: passfuzz replay %s --disable-guard arith.extension-keeps-order
module {
  func.func @main(%arg0: i8, %arg1: i8) -> i1 {
    %0 = arith.extui %arg1 : i8 to i16
    %1 = arith.extui %arg0 : i8 to i16
    %2 = arith.cmpi slt, %0, %1 : i16
    return %2 : i1
  }
}
