// passfuzz finding, format 1
// kind: wrong-result
// blame: sccp.replace
// pipeline: sccp
// disabled-guard: sccp.private
// entry: @f1
// argument: 1.0 : f32
// expected: 1.0 : f32
// actual: 0.0 : f32
// RUN: passfuzz replay %s --disable-guard sccp.private
module {
  func.func @f1(%arg0: f32) -> f32 {
    return %arg0 : f32
  }
  func.func @f6(%arg0: f32, %arg1: f32, %arg2: f32, %arg3: f32) -> f32 {
    %0 = arith.constant 0.000000e+00 : f32
    %1 = call @f1(%0) : (f32) -> f32
    return %1 : f32
  }
  func.func @f10() {
    %0 = constant @f6 : (f32, f32, f32, f32) -> f32
    return
  }
}
