// passfuzz finding, format 1
// kind: wrong-result
// blame: arith-expand: MaximumMinimumFOpConverter<arith::MaximumFOp, arith::CmpFPredicate::UGT>
// tool: mlir-opt-22 --arith-expand
// entry: @main
// argument: 0.0 : f32
// argument: -0.0 : f32
// expected: 0.0 : f32
// actual: -0.0 : f32
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --arith-expand'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: maximumf is documented to treat -0.0 as less than +0.0. Its expansion compares
//   them as equal and picks the second. So does that of minimumf.
// Confirmed: By confirm_findings.py: mlir-runner gives 0.0 before and -0.0 after.
// Status: No public report found.
module {
  func.func @main(%arg0: f32, %arg1: f32) -> f32 {
    %0 = arith.maximumf %arg0, %arg1 : f32
    return %0 : f32
  }
}
