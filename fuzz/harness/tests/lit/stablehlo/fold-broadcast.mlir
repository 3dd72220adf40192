// RUN: passfuzz opt %s --constant-fold-broadcast-pass | FileCheck %s

// CHECK-LABEL: @main
// CHECK-NEXT: %0 = stablehlo.constant dense<{{..}}7, 14, 21], [-4, -5, -6{{..}}>
// CHECK-NEXT: return %0
func.func @main() -> tensor<2x3xi32> {
  %rows = stablehlo.constant dense<[7, -1]> : tensor<2xi32>
  %grid = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %wide = stablehlo.broadcast_in_dim %rows, dims = [0] : (tensor<2xi32>) -> tensor<2x3xi32>
  %p = stablehlo.multiply %wide, %grid : tensor<2x3xi32>
  func.return %p : tensor<2x3xi32>
}

// CHECK-LABEL: @two_broadcasts
// CHECK: mhlo.multiply
func.func @two_broadcasts() -> tensor<2xf32> {
  %c = mhlo.constant dense<3.0> : tensor<f32>
  %wide = "mhlo.broadcast_in_dim"(%c) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<2xf32>
  %p = mhlo.multiply %wide, %wide : tensor<2xf32>
  return %p : tensor<2xf32>
}
