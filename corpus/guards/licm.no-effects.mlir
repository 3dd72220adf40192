// passfuzz finding, format 1
// kind: wrong-result
// blame: licm.hoist
// pipeline: loop-invariant-code-motion
// disabled-guard: licm.no-effects
// entry: @main
// argument: 0 : i8
// argument: 1 : i8
// argument: 0 : index
// argument: 1 : i8
// expected: the same first 1 effects, effect1(0 : i64)
// actual: the same first 1 effects
// RUN: passfuzz replay %s --disable-guard licm.no-effects
module {
  func.func private @effect1(index)
  func.func @main(%arg0: i8, %arg1: i8, %arg2: index, %arg3: i8) {
    scf.while (%arg4 = %arg0) : (i8) -> () {
      func.call @effect1(%arg2) : (index) -> ()
      %0 = arith.cmpi ne, %arg4, %arg1 : i8
      scf.condition(%0)
    } do {
      scf.yield %arg3 : i8
    }
    return
  }
}
