// passfuzz finding, format 1
// kind: dominance
// blame: canonicalize: operand #N does not dominate this use
// tool: mlir-opt-22 --canonicalize
// expected: valid IR
// actual: operand #N does not dominate this use
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: A conditional on the loop's condition moves into the body, but a value of the
//   condition region that it only yields is not forwarded there.
// Confirmed: mlir-opt accepts the input, and its own verifier rejects the output.
// Status: No public report found.
module {
  func.func @main(%arg0: i1, %arg1: index, %arg2: index, %arg3: index) -> i1 {
    %0:2 = scf.while (%arg4 = %arg3, %arg5 = %arg0) : (index, i1) -> (i1, i1) {
      %1 = arith.cmpi eq, %arg4, %arg1 : index
      %2 = scf.if %1 -> (i1) {
        scf.yield %1 : i1
      } else {
        scf.yield %arg0 : i1
      }
      scf.condition(%1) %arg5, %2 : i1, i1
    } do {
    ^bb0(%arg6: i1, %arg7: i1):
      scf.yield %arg2, %arg7 : index, i1
    }
    return %0#0 : i1
  }
}
