// passfuzz finding, format 1
// kind: wrong-result
// blame: affine-loop-coalescing on arith.addi, scf.for
// tool: mlir-opt-22 '--pass-pipeline=builtin.module(func.func(affine-loop-coalescing))'
// entry: @main
// argument: 12 : i8
// expected: 145 : i32
// actual: 1 : i32
// RUN: passfuzz replay %s --tool "mlir-opt-22 '--pass-pipeline=builtin.module(func.func(affine-loop-coalescing))'"
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: Two loops become one up to the product of their trip counts, in the type of
//   their counters. 12 times 12 wraps in i8, so it does not run.
// Confirmed: By confirm_findings.py: mlir-runner gives 145 before and 1 after.
// Status: No public report found.
module {
  func.func @main(%arg0: i8) -> i32 {
    %0 = arith.constant 0 : i8
    %1 = arith.constant 1 : i8
    %2 = arith.constant 1 : i32
    %3 = scf.for %arg1 = %0 to %arg0 step %1 iter_args(%arg2 = %2) -> (i32) : i8 {
      %4 = scf.for %arg3 = %0 to %arg0 step %1 iter_args(%arg4 = %arg2) -> (i32) : i8 {
        %5 = arith.addi %arg4, %2 : i32
        scf.yield %5 : i32
      }
      scf.yield %4 : i32
    }
    return %3 : i32
  }
}
