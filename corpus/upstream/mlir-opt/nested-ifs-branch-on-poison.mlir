// passfuzz finding, format 1
// kind: new-undefined
// blame: canonicalize: CombineNestedIfs
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: false
// argument: 9 : i8
// expected: 9 : i8
// actual: undefined behaviour in scf.if: poison as the condition
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: Nested conditionals become one on the `and` of both conditions. So it branches
//   on the inner one even where the outer one is false and that is poison.
// Confirmed: By confirm_findings.py: mlir-runner gives 9 before, and at -O3 an arbitrary number
//   after.
// Status: No public report found.
module {
  func.func @main(%arg0: i1, %arg1: i8) -> i8 {
    %0 = arith.constant 1 : i8
    %1 = arith.shli %0, %arg1 : i8
    %2 = arith.cmpi sgt, %1, %arg1 : i8
    %3 = scf.if %arg0 -> (i8) {
      %4 = scf.if %2 -> (i8) {
        %5 = arith.muli %arg1, %arg1 : i8
        scf.yield %5 : i8
      } else {
        scf.yield %arg1 : i8
      }
      scf.yield %4 : i8
    } else {
      scf.yield %arg1 : i8
    }
    return %3 : i8
  }
}
