// passfuzz finding, format 1
// kind: wrong-result
// blame: scf.short-for
// pipeline: canonicalize
// disabled-guard: scf.for-runs-once
// entry: @main
// argument: false
// argument: false
// argument: true
// argument: 1 : index
// expected: true
// actual: false
// RUN: passfuzz replay %s --disable-guard scf.for-runs-once
module {
  func.func @main(%arg0: i1, %arg1: i1, %arg2: i1, %arg3: index) -> i1 {
    %0 = arith.constant -9223372036854775808 : index
    %1 = arith.constant -9223372036854775805 : index
    %2:2 = scf.for %arg4 = %0 to %1 step %arg3 iter_args(%arg5 = %arg1, %arg6 = %arg0) -> (i1, i1) {
      scf.yield %arg2, %arg5 : i1, i1
    }
    return %2#1 : i1
  }
}
