// passfuzz finding, format 1
// kind: dominance
// blame: scf.unused-slots
// pipeline: canonicalize
// disabled-guard: scf.slot-unused-inside
// expected: valid IR
// actual: 'scf.yield' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard scf.slot-unused-inside
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index) -> index {
    %0:2 = scf.for %arg5 = %arg3 to %arg2 step %arg0 iter_args(%arg6 = %arg4, %arg7 = %arg4) -> (index, index) {
      scf.yield %arg1, %arg6 : index, index
    }
    return %0#1 : index
  }
}
