// passfuzz finding, format 1
// kind: invalid-ir
// blame: inline.erase
// pipeline: inline
// disabled-guard: inline.private
// expected: the same public functions
// actual: the new program lacks the entry function
// RUN: passfuzz replay %s --disable-guard inline.private
module {
  func.func @f1(%arg0: index) -> index {
    return %arg0 : index
  }
  func.func @main(%arg0: index) {
    %0 = call @f1(%arg0) : (index) -> index
    %1 = arith.constant 0 : i8
    cf.br ^bb1(%1, %arg0 : i8, index)
  ^bb1(%2: i8, %3: index):
    cf.br ^bb1(%2, %3 : i8, index)
  }
}
