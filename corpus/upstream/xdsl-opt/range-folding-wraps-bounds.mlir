// passfuzz finding, format 1
// kind: wrong-result
// blame: scf-for-loop-range-folding on arith.addi, scf.for
// tool: xdsl-opt -p scf-for-loop-range-folding
// entry: @main
// argument: 2 : i8
// argument: 126 : i8
// expected: 127 : i8
// actual: 0 : i8
// RUN: passfuzz replay %s --tool 'xdsl-opt -p scf-for-loop-range-folding'
//
// Version: xdsl-opt 0.75.0.
// Why it is wrong: An offset of the counter is added to the bounds instead. The upper bound wraps
//   although no sum in the loop did, and the loop no longer runs.
// Confirmed: By confirm_findings.py: mlir-runner gives 127 before and 0 after.
// Status: Known: xdslproject/xdsl#6436.
module {
  func.func @main(%arg0: i8, %arg1: i8) -> i8 {
    %0 = arith.constant 0 : i8
    %1 = arith.constant 1 : i8
    %2 = scf.for %arg2 = %0 to %arg0 step %1 iter_args(%arg3 = %0) -> (i8) : i8 {
      %3 = arith.addi %arg2, %arg1 : i8
      scf.yield %3 : i8
    }
    return %2 : i8
  }
}
