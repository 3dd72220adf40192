// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.merge-constants
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: stablehlo.reassociates-floats
// entry: @main
// argument: dense<[[3.000000e+00, 2.000000e+00], [5.000000e+00, 1.0000001]]> : tensor<2x2xf32>
// expected: dense<[[75.0, 50.0], [125.0, 25.000002]]> : tensor<2x2xf32>
// actual: dense<[[75.0, 50.0], [125.0, 25.000004]]> : tensor<2x2xf32>
// RUN: passfuzz replay %s --disable-guard stablehlo.reassociates-floats
module {
  func.func @main(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %0 = stablehlo.constant dense<5.000000e+00> : tensor<2x2xf32>
    %1 = stablehlo.multiply %arg0, %0 : tensor<2x2xf32>
    %2 = stablehlo.multiply %1, %0 : tensor<2x2xf32>
    return %2 : tensor<2x2xf32>
  }
}
