// passfuzz finding, format 1
// kind: wrong-result
// blame: int-range-optimizations on scf.for
// tool: mlir-opt-22 --int-range-optimizations
// entry: @main
// argument: 100 : i8
// expected: 100 : i8
// actual: -106 : i8
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --int-range-optimizations'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The range of a counter is worked out from signed bounds even if the loop is
//   unsigned. This loop runs, but is taken for an empty one.
// Confirmed: By confirm_findings.py: mlir-runner gives 100 before and 150 after.
// Status: No public report found.
module {
  func.func @main(%arg0: i8) -> i8 {
    %0 = arith.constant 0 : i8
    %1 = arith.constant -106 : i8
    %2 = scf.for unsigned %arg1 = %0 to %1 step %arg0 iter_args(%arg2 = %1) -> (i8) : i8 {
      scf.yield %arg1 : i8
    }
    return %2 : i8
  }
}
