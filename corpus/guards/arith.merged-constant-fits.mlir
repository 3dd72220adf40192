// passfuzz finding, format 1
// kind: new-undefined
// blame: arith.merge-constants
// pipeline: canonicalize
// disabled-guard: arith.merged-constant-fits
// entry: @main
// argument: -1 : index
// expected: 9223372036854775807 : index
// actual: poison : index
// RUN: passfuzz replay %s --disable-guard arith.merged-constant-fits
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.constant 9223372036854775807 : index
    %1 = arith.addi %arg0, %0 overflow<nsw> : index
    %2 = arith.constant 1 : index
    %3 = arith.addi %1, %2 overflow<nsw> : index
    return %3 : index
  }
}
