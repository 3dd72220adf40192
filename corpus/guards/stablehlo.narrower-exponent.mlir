// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.full-precision
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.narrower-exponent
// entry: @main
// argument: dense<4.000000e+00> : tensor<f32>
// expected: dense<0x7F800000> : tensor<f32>
// actual: dense<4.0> : tensor<f32>
// RUN: passfuzz replay %s --disable-guard stablehlo.narrower-exponent
module {
  func.func @main(%arg0: tensor<f32>) -> tensor<f32> {
    %0 = stablehlo.reduce_precision %arg0, format = e1m26 : tensor<f32>
    return %0 : tensor<f32>
  }
}
