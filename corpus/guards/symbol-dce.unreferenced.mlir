// passfuzz finding, format 1
// kind: invalid-ir
// blame: symbol-dce.erase
// pipeline: symbol-dce
// disabled-guard: symbol-dce.unreferenced
// expected: valid IR
// actual: 'func.call' op refers to @effect4, which is not a function
// RUN: passfuzz replay %s --disable-guard symbol-dce.unreferenced
module {
  func.func private @effect4(index, index)
  func.func @main(%arg0: index) {
    call @effect4(%arg0, %arg0) : (index, index) -> ()
    return
  }
}
