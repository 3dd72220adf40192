// passfuzz finding, format 1
// kind: wrong-result
// blame: scf-for-loop-canonicalization: AffineOpSCFCanonicalizationPattern<affine::AffineMaxOp>
// tool: mlir-opt-22 --scf-for-loop-canonicalization
// entry: @main
// argument: 7 : index
// expected: 7 : index
// actual: 0 : index
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --scf-for-loop-canonicalization'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: An affine.min or affine.max of a loop-carried value is simplified with the
//   bounds of the loop's counter.
// Confirmed: By confirm_findings.py: mlir-runner gives 7 before and 0 after.
// Status: No public report found.
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2:2 = scf.for %arg1 = %0 to %1 step %1 iter_args(%arg2 = %arg0, %arg3 = %arg0) -> (index, index) {
      %3 = affine.max affine_map<(d0) -> (d0)>(%arg3)
      scf.yield %3, %arg3 : index, index
    }
    return %2#0 : index
  }
}
