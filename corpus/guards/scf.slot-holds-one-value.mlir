// passfuzz finding, format 1
// kind: wrong-result
// blame: scf.invariant-slots
// pipeline: canonicalize
// disabled-guard: scf.slot-holds-one-value
// entry: @main
// argument: 0 : index
// argument: 0 : index
// argument: 0 : index
// expected: 0 : index
// actual: 9223372036854775806 : index
// RUN: passfuzz replay %s --disable-guard scf.slot-holds-one-value
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: index) -> index {
    %0 = scf.index_switch %arg1 -> index
    case -1832199997550956080 {
      scf.yield %arg0 : index
    }
    case 9223372036854775806 {
      scf.yield %arg1 : index
    }
    default {
      scf.yield %arg2 : index
    }
    return %0 : index
  }
}
