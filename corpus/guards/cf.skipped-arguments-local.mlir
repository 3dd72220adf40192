// passfuzz finding, format 1
// kind: dominance
// blame: cf.skip-empty-block
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: cf.skipped-arguments-local
// expected: valid IR
// actual: 'cf.switch' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard cf.skipped-arguments-local
module {
  func.func private @effect2(index)
  func.func @main(%arg0: i8, %arg1: i8, %arg2: index) {
    scf.execute_region {
      cf.switch %arg1 : i8, [
        default: ^bb1(%arg0 : i8),
        0: ^bb1(%arg1 : i8),
        0: ^bb1(%arg1 : i8)
      ]
    ^bb1(%0: i8):
      scf.execute_region {
        cf.switch %0 : i8, [
          default: ^bb2,
          0: ^bb1
        ]
      ^bb1:
        cf.br ^bb1
      ^bb2:
        func.call @effect2(%arg2) : (index) -> ()
        scf.yield
      }
      scf.yield
    }
    return
  }
}
