// passfuzz finding, format 1
// kind: new-undefined
// blame: arith.merge-shifts
// pipeline: canonicalize
// disabled-guard: arith.merged-shift-fits
// entry: @main
// argument: 0 : i16
// expected: 0 : i16
// actual: poison : i16
// RUN: passfuzz replay %s --disable-guard arith.merged-shift-fits
module {
  func.func @main(%arg0: i16) -> i16 {
    %0 = arith.constant 8 : i16
    %1 = arith.shli %arg0, %0 : i16
    %2 = arith.shli %1, %0 : i16
    return %2 : i16
  }
}
