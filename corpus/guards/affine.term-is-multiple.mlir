// passfuzz finding, format 1
// kind: wrong-result
// blame: affine.simplify
// pipeline: canonicalize
// disabled-guard: affine.term-is-multiple
// entry: @main
// argument: -1 : index
// expected: -1 : index
// actual: 0 : index
// RUN: passfuzz replay %s --disable-guard affine.term-is-multiple
module {
  func.func @main(%arg0: index) -> index {
    %0 = affine.max affine_map<()[s0] -> (s0 floordiv 6)>()[%arg0]
    return %0 : index
  }
}
