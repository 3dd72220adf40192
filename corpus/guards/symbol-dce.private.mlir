// passfuzz finding, format 1
// kind: invalid-ir
// blame: symbol-dce.erase
// pipeline: symbol-dce
// disabled-guard: symbol-dce.private
// expected: the same public functions
// actual: the new program lacks the entry function
// RUN: passfuzz replay %s --disable-guard symbol-dce.private
module {
  func.func private @effect4(index, index)
  func.func @main(%arg0: index) {
    call @effect4(%arg0, %arg0) : (index, index) -> ()
    return
  }
}
