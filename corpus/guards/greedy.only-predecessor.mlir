// passfuzz finding, format 1
// kind: invalid-ir
// blame: greedy.forward-arguments
// pipeline: canonicalize
// disabled-guard: greedy.only-predecessor
// expected: valid IR
// actual: 'cf.cond_br' op needs () as the arguments of successor #1, but got (i8)
// RUN: passfuzz replay %s --disable-guard greedy.only-predecessor
module {
  func.func @main(%arg0: i8, %arg1: i1) -> i1 {
    %0:2 = scf.execute_region -> (i8, i1) {
      cf.cond_br %arg1, ^bb1(%arg0 : i8), ^bb1(%arg0 : i8)
    ^bb1(%1: i8):
      scf.yield %1, %arg1 : i8, i1
    }
    return %0#1 : i1
  }
}
