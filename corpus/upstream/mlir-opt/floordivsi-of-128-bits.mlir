// passfuzz finding, format 1
// kind: wrong-result
// blame: arith-expand: FloorDivSIOpConverter
// tool: mlir-opt-22 --arith-expand
// entry: @main
// argument: 1 : i128
// argument: -2 : i128
// expected: -1 : i128
// actual: 18446744073709551615 : i128
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --arith-expand'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The -1 that rounds a quotient down is made from 64 bits without sign extension,
//   so in i128 it is 2^64 - 1.
// Confirmed: mlir-runner gives 2^64 - 1 for the output, and 1 over -2 rounds down to -1. It cannot
//   run the input rightly, as its lowering has the same expansion.
// Status: No public report found.
module {
  func.func @main(%arg0: i128, %arg1: i128) -> i128 {
    %0 = arith.floordivsi %arg0, %arg1 : i128
    return %0 : i128
  }
}
