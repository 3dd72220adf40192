// passfuzz finding, format 1
// kind: new-undefined
// blame: licm on arith.remsi, scf.for
// tool: xdsl-opt -p licm
// entry: @main
// argument: 0 : index
// expected: 1 : index
// actual: undefined behaviour in arith.remsi: division by zero
// RUN: passfuzz replay %s --tool 'xdsl-opt -p licm'
//
// Version: xdsl-opt 0.75.0.
// Why it is wrong: arith.remsi counts as safe to speculate, so it leaves a loop that does not run,
//   and divides by zero. control-flow-hoist moves it too.
// Confirmed: By confirm_findings.py: mlir-runner gives 1 before, and dies after.
// Status: No public report found.
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = arith.constant 7 : index
    %3 = scf.for %arg1 = %0 to %arg0 step %1 iter_args(%arg2 = %1) -> (index) {
      %4 = arith.remsi %2, %arg0 : index
      scf.yield %4 : index
    }
    return %3 : index
  }
}
