// passfuzz finding, format 1
// kind: new-undefined
// blame: canonicalize: SubILHSSubConstantRHS
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: true
// expected: true
// actual: poison : i1
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The merged constant wraps and the subtraction keeps nuw, so a defined result
//   becomes poison.
// Confirmed: By reading the reproducer; it has not been run with mlir-runner.
// Status: A variation of the known bug addi-nsw-constants-merged.
module {
  func.func @main(%arg0: i1) -> i1 {
    %0 = index.bool.constant true
    %1 = arith.subi %arg0, %0 overflow<nuw> : i1
    %2 = arith.subi %0, %1 overflow<nuw> : i1
    return %2 : i1
  }
}
