// passfuzz finding, format 1
// kind: dominance
// blame: licm.hoist
// pipeline: loop-invariant-code-motion
// disabled-guard: licm.invariant
// expected: valid IR
// actual: 'arith.cmpi' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard licm.invariant
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: index) -> index {
    %0 = scf.while (%arg3 = %arg0) : (index) -> index {
      %1 = arith.cmpi eq, %arg3, %arg1 : index
      scf.condition(%1) %arg1 : index
    } do {
    ^bb0(%arg4: index):
      scf.yield %arg2 : index
    }
    return %0 : index
  }
}
