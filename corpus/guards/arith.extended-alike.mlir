// passfuzz finding, format 1
// kind: wrong-result
// blame: arith.narrow-bitwise
// pipeline: canonicalize
// disabled-guard: arith.extended-alike
// entry: @main
// argument: -1 : i8
// argument: 0 : i8
// expected: -1 : i16
// actual: 255 : i16
// RUN: passfuzz replay %s --disable-guard arith.extended-alike
module {
  func.func @main(%arg0: i8, %arg1: i8) -> i16 {
    %0 = arith.extui %arg1 : i8 to i16
    %1 = arith.extsi %arg0 : i8 to i16
    %2 = arith.xori %0, %1 : i16
    return %2 : i16
  }
}
