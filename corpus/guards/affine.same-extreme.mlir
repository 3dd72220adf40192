// passfuzz finding, format 1
// kind: wrong-result
// blame: affine.flatten
// pipeline: canonicalize
// disabled-guard: affine.same-extreme
// entry: @main
// argument: 1 : index
// argument: 0 : index
// argument: 0 : index
// argument: false
// argument: false
// argument: 1 : index
// expected: effect2(0 : i64, false, false, 0 : i64)
// actual: no results or effects
// RUN: passfuzz replay %s --disable-guard affine.same-extreme
module {
  func.func private @effect2(index, i1, i1, index)
  func.func @main(%arg0: index, %arg1: index, %arg2: index, %arg3: i1, %arg4: i1, %arg5: index) {
    %0 = affine.max affine_map<()[s0] -> (s0, 0)>()[%arg0]
    %1 = affine.min affine_map<(d0) -> (d0, 3)>(%0)
    %2 = arith.cmpi ne, %1, %arg5 : index
    scf.if %2 {
    } else {
      func.call @effect2(%arg2, %arg3, %arg4, %arg1) : (index, i1, i1, index) -> ()
    }
    return
  }
}
