// passfuzz finding, format 1
// kind: new-undefined
// blame: canonicalize on arith.extui, arith.trunci
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: -256 : i16
// expected: false
// actual: poison : i1
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The merged truncation keeps nuw for bits that the first truncation had dropped.
// Confirmed: By reading the reproducer; it has not been run with mlir-runner.
// Status: We have not searched for a report.
module {
  func.func @main(%arg0: i16) -> i1 {
    %0 = arith.trunci %arg0 : i16 to i8
    %1 = arith.extui %0 : i8 to i16
    %2 = arith.trunci %1 overflow<nuw> : i16 to i1
    return %2 : i1
  }
}
