// passfuzz finding, format 1
// kind: new-undefined
// blame: scf.short-for
// pipeline: canonicalize
// disabled-guard: scf.bound-never-wraps
// entry: @main
// argument: 127 : i8
// expected: -128 : i8
// actual: poison : i8
// RUN: passfuzz replay %s --disable-guard scf.bound-never-wraps
module {
  func.func @main(%arg0: i8) -> i8 {
    %0 = arith.constant 1 : i8
    %1 = arith.addi %arg0, %0 : i8
    %2 = scf.for %arg1 = %arg0 to %1 step %0 iter_args(%arg2 = %1) -> (i8) : i8 {
      %3 = arith.muli %arg1, %arg1 overflow<nuw> : i8
      scf.yield %3 : i8
    }
    return %2 : i8
  }
}
