// passfuzz finding, format 1
// kind: new-undefined
// blame: licm.hoist
// pipeline: loop-invariant-code-motion
// disabled-guard: speculate.divisor-not-minus-one
// entry: @main
// argument: 0 : index
// argument: false
// argument: true
// argument: 1 : index
// expected: false
// actual: undefined behaviour in arith.floordivsi: the least value divided by -1
// RUN: passfuzz replay %s --disable-guard speculate.divisor-not-minus-one
module {
  func.func @main(%arg0: index, %arg1: i1, %arg2: i1, %arg3: index) -> i1 {
    scf.for %arg4 = %arg0 to %arg0 step %arg3 {
      %0 = arith.constant true
      %1 = arith.floordivsi %arg2, %0 : i1
    }
    return %arg1 : i1
  }
}
