// passfuzz finding, format 1
// kind: wrong-result
// blame: cf.known-condition
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: cf.condition-decides-entry
// entry: @main
// argument: 0 : i8
// argument: 1 : i8
// argument: 0 : i8
// argument: 0 : i8
// argument: 0 : i8
// expected: effect3(0 : i8, 1 : i8, 0 : i8, 0 : i8, 0 : i8)
// actual: effect3(0 : i8, 0 : i8, 0 : i8, 0 : i8, 0 : i8)
// RUN: passfuzz replay %s --disable-guard cf.condition-decides-entry
module {
  func.func private @effect3(i8, i8, i8, i8, i8)
  func.func @main(%arg0: i8, %arg1: i8, %arg2: i8, %arg3: i8, %arg4: i8) {
    scf.execute_region {
      cf.switch %arg1 : i8, [
        default: ^bb1(%arg0 : i8),
        0: ^bb1(%arg1 : i8),
        0: ^bb1(%arg1 : i8)
      ]
    ^bb1(%0: i8):
      func.call @effect3(%0, %arg1, %arg3, %arg2, %arg4) : (i8, i8, i8, i8, i8) -> ()
      scf.yield
    }
    return
  }
}
