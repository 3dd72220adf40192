// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize: IndexCastUIOfIndexCastUI
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: -1 : index
// expected: 255 : index
// actual: -1 : index
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: A cast through a narrower type drops bits, so the pair is no identity.
// Confirmed: By reading the reproducer; it has not been run with mlir-runner.
// Status: A variation of the known bug index-cast-round-trip.
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.index_castui %arg0 : index to i8
    %1 = arith.index_castui %0 : i8 to index
    return %1 : index
  }
}
