// passfuzz finding, format 1
// kind: new-undefined
// blame: licm.hoist
// pipeline: loop-invariant-code-motion
// disabled-guard: licm.may-trap
// entry: @main
// argument: 0 : index
// argument: 0 : index
// argument: 0 : index
// argument: 1 : index
// argument: 0 : index
// expected: 0 : index
// actual: undefined behaviour in index.ceildivu: division by zero
// RUN: passfuzz replay %s --disable-guard licm.may-trap
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index) -> index {
    scf.for %arg5 = %arg4 to %arg1 step %arg3 {
      %0 = index.ceildivu %arg0, %arg0
    }
    return %arg2 : index
  }
}
