// passfuzz finding, format 1
// kind: new-undefined
// blame: arith.compare-range
// pipeline: canonicalize
// disabled-guard: arith.range-same-order
// entry: @main
// argument: 1 : index
// expected: false
// actual: poison : i1
// RUN: passfuzz replay %s --disable-guard arith.range-same-order
module {
  func.func @main(%arg0: index) -> i1 {
    %0 = arith.constant -3 : index
    %1 = arith.minui %arg0, %0 : index
    %2 = arith.constant 0 : index
    %3 = arith.cmpi sle, %1, %2 : index
    %4 = arith.shrsi %3, %3 : i1
    return %4 : i1
  }
}
