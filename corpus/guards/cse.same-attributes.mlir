// passfuzz finding, format 1
// kind: new-undefined
// blame: cse.merge
// pipeline: cse
// disabled-guard: cse.same-attributes
// entry: @main
// argument: 1 : index
// argument: -1 : index
// expected: poison : index, 0 : index
// actual: poison : index, poison : index
// RUN: passfuzz replay %s --disable-guard cse.same-attributes
module {
  func.func @main(%arg0: index, %arg1: index) -> (index, index) {
    %0 = arith.addi %arg0, %arg1 overflow<nuw> : index
    %1 = arith.addi %arg0, %arg1 : index
    return %0, %1 : index, index
  }
}
