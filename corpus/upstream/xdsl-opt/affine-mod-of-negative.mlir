// passfuzz finding, format 1
// kind: wrong-result
// blame: lower-affine on affine.apply
// tool: xdsl-opt -p lower-affine
// entry: @main
// argument: -1 : index
// expected: 2 : index
// actual: -1 : index
// RUN: passfuzz replay %s --tool 'xdsl-opt -p lower-affine'
//
// Version: xdsl-opt 0.75.0.
// Why it is wrong: An affine `mod` is never negative, but it becomes a plain arith.remsi.
// Confirmed: By confirm_findings.py: mlir-runner gives 2 before and -1 after.
// Status: No public report found.
module {
  func.func @main(%arg0: index) -> index {
    %0 = affine.apply affine_map<()[s0] -> (s0 mod 3)>()[%arg0]
    return %0 : index
  }
}
