// passfuzz finding, format 1
// kind: wrong-result
// blame: scf.merge-nested-ifs
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: scf.inner-if-has-no-else
// entry: @main
// argument: false
// argument: true
// argument: 0 : i8
// expected: effect2(0 : i8)
// actual: no results or effects
// RUN: passfuzz replay %s --disable-guard scf.inner-if-has-no-else
module {
  func.func private @effect2(i8)
  func.func @main(%arg0: i1, %arg1: i1, %arg2: i8) {
    scf.if %arg1 {
      scf.if %arg0 {
      } else {
        func.call @effect2(%arg2) : (i8) -> ()
      }
    }
    return
  }
}
