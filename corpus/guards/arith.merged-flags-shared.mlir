// passfuzz finding, format 1
// kind: new-undefined
// blame: arith.merge-constants
// pipeline: canonicalize
// disabled-guard: arith.merged-flags-shared
// entry: @main
// argument: 2 : i8
// expected: 0 : i8
// actual: poison : i8
// RUN: passfuzz replay %s --disable-guard arith.merged-flags-shared
module {
  func.func @main(%arg0: i8) -> i8 {
    %0 = arith.constant -128 : i8
    %1 = arith.muli %arg0, %0 : i8
    %2 = arith.constant -1 : i8
    %3 = arith.muli %1, %2 overflow<nuw> : i8
    return %3 : i8
  }
}
