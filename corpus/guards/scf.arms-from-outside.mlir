// passfuzz finding, format 1
// kind: dominance
// blame: scf.if-to-select
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: scf.arms-from-outside
// expected: valid IR
// actual: 'arith.select' op operand #1 does not dominate this use
// RUN: passfuzz replay %s --disable-guard scf.arms-from-outside
module {
  func.func @recursive1(%arg0: i8, %arg1: i8) -> i8 {
    %0 = arith.cmpi ne, %arg0, %arg1 : i8
    %1 = scf.if %0 -> (i8) {
      %2 = func.call @recursive1(%arg0, %arg0) : (i8, i8) -> i8
      scf.yield %2 : i8
    } else {
      scf.yield %arg1 : i8
    }
    return %1 : i8
  }
}
