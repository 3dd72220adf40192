// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.same-shape
// pipeline: canonicalize
// disabled-guard: stablehlo.shifting-pad
// entry: @main
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<0x7FC00000> : tensor<1xf32>
// expected: dense<[0.0]> : tensor<1xf32>
// actual: dense<[0x7FC00000]> : tensor<1xf32>
// RUN: passfuzz replay %s --disable-guard stablehlo.shifting-pad
module {
  func.func @main(%arg0: tensor<f32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
    %0 = stablehlo.pad %arg1, %arg0, low = [2], high = [-2], interior = [0] : (tensor<1xf32>, tensor<f32>) -> tensor<1xf32>
    return %0 : tensor<1xf32>
  }
}
