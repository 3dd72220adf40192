// passfuzz finding, format 1
// kind: wrong-result
// blame: arith-int-range-narrowing on arith.andi, arith.remsi
// tool: mlir-opt-22 --arith-int-range-narrowing=int-bitwidths-supported=8
// entry: @main
// argument: 235 : i32
// expected: 1 : i32
// actual: 255 : i32
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --arith-int-range-narrowing=int-bitwidths-supported=8'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: Operands that fit 8 bits only as unsigned numbers are cut to i8 under a signed
//   op, which reads them as negative. Also for cmpi, minsi and maxsi.
// Confirmed: By confirm_findings.py: mlir-runner gives 1 before and 255 after.
// Status: No public report found.
module {
  func.func @main(%arg0: i32) -> i32 {
    %0 = arith.constant 255 : i32
    %1 = arith.constant 2 : i32
    %2 = arith.andi %arg0, %0 : i32
    %3 = arith.remsi %2, %1 : i32
    return %3 : i32
  }
}
