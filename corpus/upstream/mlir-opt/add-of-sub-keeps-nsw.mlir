// passfuzz finding, format 1
// kind: new-undefined
// blame: canonicalize: AddISubConstantRHS
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: 1 : index
// expected: -9223372036854775808 : index
// actual: poison : index
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The merged constant wraps and the add keeps nsw, so a defined result becomes
//   poison.
// Confirmed: By reading the reproducer; it has not been run with mlir-runner.
// Status: A variation of the known bug addi-nsw-constants-merged.
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.constant 1 : index
    %1 = arith.subi %arg0, %0 overflow<nsw> : index
    %2 = index.constant -9223372036854775808
    %3 = arith.addi %1, %2 overflow<nsw> : index
    return %3 : index
  }
}
