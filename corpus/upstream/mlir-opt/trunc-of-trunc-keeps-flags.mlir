// passfuzz finding, format 1
// kind: new-undefined
// blame: canonicalize on arith.extui, arith.trunci
// tool: mlir-opt-22 --canonicalize
// entry: @main
// argument: 256 : i32
// expected: 0 : i32
// actual: poison : i32
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: Two truncations become one that keeps the second's nuw, which now also covers
//   the bits that the first had dropped. The result is poison.
// Confirmed: mlir-runner gives 256 for the output, which no extension of an i4 can be. By the ops'
//   documentation the result is 0. Its lowering folds the input the same way.
// Status: Known: llvm/llvm-project#216315.
module {
  func.func @main(%arg0: i32) -> i32 {
    %0 = arith.trunci %arg0 : i32 to i8
    %1 = arith.trunci %0 overflow<nuw> : i8 to i4
    %2 = arith.extui %1 : i4 to i32
    return %2 : i32
  }
}
