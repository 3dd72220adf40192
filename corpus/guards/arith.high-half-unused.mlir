// passfuzz finding, format 1
// kind: invalid-ir
// blame: arith.extended-low-half
// pipeline: canonicalize
// disabled-guard: arith.high-half-unused
// expected: valid IR
// actual: 'func.return' op needs (i1) as the function's results, but got (i8)
// RUN: passfuzz replay %s --disable-guard arith.high-half-unused
module {
  func.func @main(%arg0: i8) -> i1 {
    %0:2 = arith.addui_extended %arg0, %arg0 : i8, i1
    return %0#1 : i1
  }
}
