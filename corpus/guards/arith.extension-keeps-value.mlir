// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.float-of-extended
// pipeline: canonicalize
// disabled-guard: arith.extension-keeps-value
// entry: @main
// argument: -1 : i8
// expected: 65535.0 : f32
// actual: -1.0 : f32
// RUN: passfuzz replay %s --disable-guard arith.extension-keeps-value
module {
  func.func @main(%arg0: i8) -> f32 {
    %0 = arith.extsi %arg0 : i8 to i16
    %1 = arith.uitofp %0 : i16 to f32
    return %1 : f32
  }
}
