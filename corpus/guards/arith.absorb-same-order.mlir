// passfuzz finding, format 1
// kind: new-undefined
// blame: arith.absorb
// pipeline: canonicalize
// disabled-guard: arith.absorb-same-order
// entry: @main
// argument: -1 : index
// argument: 0 : index
// expected: 0 : index
// actual: poison : index
// RUN: passfuzz replay %s --disable-guard arith.absorb-same-order
module {
  func.func @main(%arg0: index, %arg1: index) -> index {
    %0 = index.maxs %arg1, %arg0
    %1 = index.minu %0, %arg0
    %2 = index.shru %1, %1
    return %2 : index
  }
}
