// passfuzz finding, format 1
// kind: new-undefined
// blame: canonicalize: CombineNestedIfs
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: -1 : i8
// argument: false
// argument: false
// argument: false
// expected: poison : i1
// actual: undefined behaviour in scf.if: poison as the condition
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The inner condition is branched on even where the outer one is false.
// Confirmed: By reading the reproducer; it has not been run with mlir-runner.
// Status: We have not searched for a report.
module {
  func.func @main(%arg0: i8, %arg1: i1, %arg2: i1, %arg3: i1) -> i1 {
    %0 = arith.shrui %arg0, %arg0 : i8
    %1 = arith.cmpi eq, %arg0, %0 : i8
    %2 = scf.if %arg3 -> (i1) {
      %3 = scf.if %1 -> (i1) {
        %4 = arith.cmpi eq, %arg1, %arg2 : i1
        scf.yield %4 : i1
      } else {
        scf.yield %1 : i1
      }
      scf.yield %3 : i1
    } else {
      scf.yield %1 : i1
    }
    return %2 : i1
  }
}
