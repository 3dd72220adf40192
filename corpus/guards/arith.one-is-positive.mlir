// passfuzz finding, format 1
// kind: new-undefined
// blame: arith.extended-by-constant
// pipeline: canonicalize
// disabled-guard: arith.one-is-positive
// entry: @main
// argument: true
// argument: 0 : index
// argument: false
// expected: false
// actual: undefined behaviour in arith.divui: division by zero
// RUN: passfuzz replay %s --disable-guard arith.one-is-positive
module {
  func.func private @effect1(index)
  func.func @main(%arg0: i1, %arg1: index, %arg2: i1) -> i1 {
    %0 = arith.constant true
    %1:2 = arith.mulsi_extended %0, %arg0 : i1
    cf.cond_br %1#1, ^bb1, ^bb2
  ^bb1:
    %2 = arith.divui %arg1, %arg1 : index
    call @effect1(%2) : (index) -> ()
    cf.br ^bb2
  ^bb2:
    return %arg2 : i1
  }
}
