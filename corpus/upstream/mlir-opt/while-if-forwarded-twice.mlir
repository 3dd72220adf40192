// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize: WhileMoveIfDown
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: 0 : index
// argument: 1 : index
// expected: 1 : index
// actual: 0 : index
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: A conditional on the loop's condition moves into the body. Where its result is
//   forwarded twice, the second copy gets the value of the else branch.
// Confirmed: By confirm_findings.py: mlir-runner gives 1 before and 0 after.
// Status: Known: llvm/llvm-project#219456.
module {
  func.func @main(%arg0: index, %arg1: index) -> index {
    %0:3 = scf.while (%arg2 = %arg1, %arg3 = %arg0) : (index, index) -> (index, index, index) {
      %1 = arith.cmpi ne, %arg3, %arg1 : index
      %2 = scf.if %1 -> (index) {
        scf.yield %arg1 : index
      } else {
        scf.yield %arg3 : index
      }
      scf.condition(%1) %arg2, %2, %2 : index, index, index
    } do {
    ^bb0(%arg4: index, %arg5: index, %arg6: index):
      scf.yield %arg6, %arg1 : index, index
    }
    return %0#0 : index
  }
}
