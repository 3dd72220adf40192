// passfuzz finding, format 1
// kind: wrong-result
// blame: convert-scf-to-cf on scf.index_switch
// tool: xdsl-opt -p convert-scf-to-cf
// entry: @main
// argument: 4294967297 : index
// expected: 4294967297 : index
// actual: 0 : index
// RUN: passfuzz replay %s --tool 'xdsl-opt -p convert-scf-to-cf'
//
// Version: xdsl-opt 0.75.0.
// Why it is wrong: The selector of an scf.index_switch is cast to i32, so 2^32 + 1 takes case 1.
// Confirmed: By confirm_findings.py: mlir-runner gives 2^32 + 1 before and 0 after. The input is
//   lowered by our own pass, as mlir-opt's has the same fault.
// Status: No public report found.
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.constant 0 : index
    %1 = scf.index_switch %arg0 -> index
    case 1 {
      scf.yield %0 : index
    }
    default {
      scf.yield %arg0 : index
    }
    return %1 : index
  }
}
