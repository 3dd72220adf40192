// passfuzz finding, format 1
// kind: invalid-ir
// blame: canonicalize: 'arith.extsi' op result #N must be signless-fixed-width-integer-like, but got 'T'
// tool: mlir-opt-22 --canonicalize
// expected: valid IR
// actual: 'arith.extsi' op result #N must be signless-fixed-width-integer-like, but got 'T'
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The high half of a product by one becomes an arith.extsi to index, which is
//   invalid.
// Confirmed: mlir-opt accepts the input, and its own verifier rejects the output.
// Status: We have not searched for a report.
module {
  func.func private @effect1(index)
  func.func @main(%arg0: index) {
    %0 = arith.constant 1 : index
    %1:2 = arith.mulsi_extended %0, %arg0 : index
    call @effect1(%1#1) : (index) -> ()
    return
  }
}
