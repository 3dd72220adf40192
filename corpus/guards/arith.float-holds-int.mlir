// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.int-through-float
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: arith.float-holds-int
// entry: @main
// argument: 511 : i16
// expected: 512 : i16
// actual: 511 : i16
// RUN: passfuzz replay %s --disable-guard arith.float-holds-int
module {
  func.func @main(%arg0: i16) -> i16 {
    %0 = arith.uitofp %arg0 : i16 to bf16
    %1 = arith.fptoui %0 : bf16 to i16
    return %1 : i16
  }
}
