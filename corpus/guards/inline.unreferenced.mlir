// passfuzz finding, format 1
// kind: invalid-ir
// blame: inline.erase
// pipeline: inline
// disabled-guard: inline.unreferenced
// expected: valid IR
// actual: 'func.call' op refers to @f2, which is not a function
// RUN: passfuzz replay %s --disable-guard inline.unreferenced
module {
  func.func private @f2(%arg0: index) -> index {
    return %arg0 : index
  }
  func.func private @effect4(index, index)
  func.func @main(%arg0: index) {
    %0 = call @f2(%arg0) : (index) -> index
    %1 = call @f2(%0) : (index) -> index
    call @effect4(%1, %1) : (index, index) -> ()
    return
  }
}
