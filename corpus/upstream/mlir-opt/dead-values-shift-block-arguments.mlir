// passfuzz finding, format 1
// kind: wrong-result
// blame: remove-dead-values on arith.muli, cf.br, cf.cond_br, scf.execute_region, scf.if
// tool: mlir-opt-22 --remove-dead-values
// entry: @main
// argument: 1 : i8
// argument: 2 : i8
// argument: 3 : i8
// argument: 4 : i8
// argument: true
// expected: 4 : i8, 1 : i8
// actual: 1 : i8, 4 : i8
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --remove-dead-values'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: A dead argument of a block is removed, but not from every branch to it. The pass
//   then merges the blocks, and the other arguments get the wrong values.
// Confirmed: By confirm_findings.py: mlir-runner gives 4, 1 before and 1, 4 after.
// Status: Known: llvm/llvm-project#217015.
module {
  func.func @main(%arg0: i8, %arg1: i8, %arg2: i8, %arg3: i8, %arg4: i1) -> (i8, i8) {
    %0:2 = scf.if %arg4 -> (i8, i8) {
      %1:2 = scf.execute_region -> (i8, i8) {
        %2 = arith.constant false
        %3 = arith.muli %arg4, %2 : i1
        cf.cond_br %3, ^bb2(%arg2, %arg1, %arg0 : i8, i8, i8), ^bb1(%arg0, %arg3 : i8, i8)
      ^bb1(%4: i8, %5: i8):
        cf.br ^bb2(%4, %5, %4 : i8, i8, i8)
      ^bb2(%6: i8, %7: i8, %8: i8):
        scf.yield %7, %8 : i8, i8
      }
      scf.yield %1#0, %1#1 : i8, i8
    } else {
      scf.yield %arg0, %arg0 : i8, i8
    }
    return %0#0, %0#1 : i8, i8
  }
}
