// passfuzz finding, format 1
// kind: wrong-result
// blame: cf.default-cases
// pipeline: canonicalize
// disabled-guard: cf.case-passes-the-same
// entry: @main
// argument: 0 : i8
// argument: 1 : index
// argument: 0 : index
// expected: 0 : index
// actual: 1 : index
// RUN: passfuzz replay %s --disable-guard cf.case-passes-the-same
module {
  func.func @main(%arg0: i8, %arg1: index, %arg2: index) -> index {
    %0 = scf.execute_region -> index {
      cf.switch %arg0 : i8, [
        default: ^bb1(%arg1 : index),
        0: ^bb1(%arg2 : index),
        -1: ^bb1(%arg2 : index)
      ]
    ^bb1(%1: index):
      scf.yield %1 : index
    }
    return %0 : index
  }
}
