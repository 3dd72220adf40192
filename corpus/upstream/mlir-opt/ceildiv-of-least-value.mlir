// passfuzz finding, format 1
// kind: wrong-result
// blame: int-range-optimizations on arith.ceildivsi
// tool: mlir-opt-22 --int-range-optimizations
// entry: @main
// expected: -64 : i8
// actual: 64 : i8
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --int-range-optimizations'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: The least value is negated on the way, which wraps: -128 over 2 gives 64. The
//   folder of index.ceildivs and --lower-affine make the same mistake.
// Confirmed: By confirm_findings.py: mlir-runner gives -64 before and 64 after.
// Status: Known: llvm/llvm-project#215696.
module {
  func.func @main() -> i8 {
    %0 = arith.constant -128 : i8
    %1 = arith.constant 2 : i8
    %2 = arith.ceildivsi %0, %1 : i8
    return %2 : i8
  }
}
