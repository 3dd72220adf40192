// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.cast-of-cast
// pipeline: canonicalize
// disabled-guard: arith.cast-fills-alike
// entry: @main
// argument: true
// expected: 255 : index
// actual: -1 : index
// RUN: passfuzz replay %s --disable-guard arith.cast-fills-alike
module {
  func.func @main(%arg0: i1) -> index {
    %0 = arith.extsi %arg0 : i1 to i8
    %1 = arith.index_castui %0 : i8 to index
    return %1 : index
  }
}
