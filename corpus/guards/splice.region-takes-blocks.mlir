// passfuzz finding, format 1
// kind: invalid-ir
// blame: scf.splice-region
// pipeline: canonicalize
// disabled-guard: splice.region-takes-blocks
// expected: valid IR
// actual: 'scf.index_switch' op region 'default' must have one block
// RUN: passfuzz replay %s --disable-guard splice.region-takes-blocks
module {
  func.func private @effect4(i8)
  func.func @main(%arg0: i8, %arg1: index) {
    scf.index_switch %arg1
    case 144115188075855871 {
      scf.yield
    }
    case 5 {
      scf.yield
    }
    default {
      scf.execute_region {
        func.call @effect4(%arg0) : (i8) -> ()
        cf.br ^bb1
      ^bb1:
        scf.yield
      }
      scf.yield
    }
    return
  }
}
