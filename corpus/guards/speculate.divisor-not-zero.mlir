// passfuzz finding, format 1
// kind: new-undefined
// blame: licm.hoist
// pipeline: loop-invariant-code-motion
// disabled-guard: speculate.divisor-not-zero
// entry: @main
// argument: 1 : index
// argument: 0 : index
// argument: false
// expected: false
// actual: undefined behaviour in arith.remsi: division by zero
// RUN: passfuzz replay %s --disable-guard speculate.divisor-not-zero
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: i1) -> i1 {
    scf.for %arg3 = %arg1 to %arg1 step %arg0 {
      %0 = arith.remsi %arg1, %arg1 : index
    }
    return %arg2 : i1
  }
}
