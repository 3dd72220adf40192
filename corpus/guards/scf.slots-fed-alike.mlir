// passfuzz finding, format 1
// kind: wrong-result
// blame: scf.duplicate-slots
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: scf.slots-fed-alike
// entry: @main
// argument: 0 : i8
// argument: 0 : index
// argument: 1 : index
// argument: 1 : index
// argument: 1 : i8
// argument: 0 : i8
// expected: 1 : i8, 0 : i8
// actual: 1 : i8, 1 : i8
// RUN: passfuzz replay %s --disable-guard scf.slots-fed-alike
module {
  func.func @main(%arg0: i8, %arg1: index, %arg2: index, %arg3: index, %arg4: i8, %arg5: i8) -> (i8, i8) {
    %0:2 = scf.for %arg6 = %arg1 to %arg3 step %arg2 iter_args(%arg7 = %arg0, %arg8 = %arg0) -> (i8, i8) {
      scf.yield %arg4, %arg5 : i8, i8
    }
    return %0#0, %0#1 : i8, i8
  }
}
