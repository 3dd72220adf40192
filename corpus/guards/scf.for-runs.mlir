// passfuzz finding, format 1
// kind: wrong-result
// blame: scf.for-yields-invariant
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: scf.for-runs
// entry: @main
// argument: 0 : i8
// argument: 1 : i8
// argument: 1 : i8
// argument: 0 : i8
// expected: 0 : i8
// actual: 1 : i8
// RUN: passfuzz replay %s --disable-guard scf.for-runs
module {
  func.func @main(%arg0: i8, %arg1: i8, %arg2: i8, %arg3: i8) -> i8 {
    %0 = scf.for %arg4 = %arg0 to %arg3 step %arg1 iter_args(%arg5 = %arg3) -> (i8) : i8 {
      scf.yield %arg2 : i8
    }
    return %0 : i8
  }
}
