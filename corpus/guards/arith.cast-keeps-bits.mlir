// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.cast-of-cast
// pipeline: canonicalize
// disabled-guard: arith.cast-keeps-bits
// entry: @main
// argument: -1 : i16
// expected: 255 : i16
// actual: -1 : i16
// RUN: passfuzz replay %s --disable-guard arith.cast-keeps-bits
module {
  func.func @main(%arg0: i16) -> i16 {
    %0 = arith.trunci %arg0 : i16 to i8
    %1 = arith.extui %0 : i8 to i16
    return %1 : i16
  }
}
