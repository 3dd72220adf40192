// passfuzz finding, format 1
// kind: wrong-result
// blame: sccp.replace
// pipeline: sccp
// disabled-guard: sccp.only-called
// entry: @main
// expected: 1 : index
// actual: -1 : index
// RUN: passfuzz replay %s --disable-guard sccp.only-called
module {
  func.func private @f2(%arg0: index, %arg1: index) -> (index, i8) {
    %0 = arith.constant 0 : index
    %1 = index.sub %0, %arg0
    %2 = arith.constant 0 : i8
    return %1, %2 : index, i8
  }
  func.func @main() -> index {
    %0 = arith.constant 1 : index
    %1:2 = call @f2(%0, %0) : (index, index) -> (index, i8)
    %2 = constant @f2 : (index, index) -> (index, i8)
    %3:2 = call_indirect %2(%1#0, %1#0) : (index, index) -> (index, i8)
    return %3#0 : index
  }
}
