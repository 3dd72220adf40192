// passfuzz finding, format 1
// kind: new-undefined
// blame: lower-affine: AffineApplyLowering
// tool: mlir-opt-22 --loop-invariant-code-motion --lower-affine
// entry: @main
// argument: 0 : index
// expected: 1 : index
// actual: undefined behaviour in arith.divsi: division by zero
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --loop-invariant-code-motion --lower-affine'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: An affine division is safe to speculate, so it leaves a loop that does not run.
//   It is then lowered to an arith.divsi, which traps on zero.
// Confirmed: By confirm_findings.py: mlir-runner gives 1 before, and dies after.
// Status: No public report found.
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = scf.for %arg1 = %0 to %arg0 step %1 iter_args(%arg2 = %1) -> (index) {
      %3 = affine.apply affine_map<()[s0] -> (7 floordiv s0)>()[%arg0]
      scf.yield %3 : index
    }
    return %2 : index
  }
}
