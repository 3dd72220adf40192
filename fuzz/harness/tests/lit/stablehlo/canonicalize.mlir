// RUN: passfuzz opt %s --canonicalize | FileCheck %s
// RUN: passfuzz check %s --pipeline canonicalize

// CHECK-LABEL: @only_negative_zero_is_neutral
// CHECK-NEXT: %0 = stablehlo.constant dense<0.000000e+00>
// CHECK-NEXT: %1 = stablehlo.add %arg0, %0
// CHECK-NEXT: return %1, %arg0
func.func @only_negative_zero_is_neutral(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %positive = stablehlo.constant dense<0.0> : tensor<2xf32>
  %negative = stablehlo.constant dense<-0.0> : tensor<2xf32>
  %a = stablehlo.add %positive, %x : tensor<2xf32>
  %b = stablehlo.add %x, %negative : tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @shape_chain
// CHECK-NEXT: %0 = stablehlo.slice %arg0 [0:2, 3:6:2]
// CHECK-NEXT: return %0
func.func @shape_chain(%x: tensor<2x6xi32>) -> tensor<2x2xi32> {
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x6xi32>) -> tensor<6x2xi32>
  %u = stablehlo.transpose %t, dims = [1, 0] : (tensor<6x2xi32>) -> tensor<2x6xi32>
  %a = stablehlo.slice %u [0:2, 1:6:2] : (tensor<2x6xi32>) -> tensor<2x3xi32>
  %b = stablehlo.slice %a [0:2, 1:3] : (tensor<2x3xi32>) -> tensor<2x2xi32>
  return %b : tensor<2x2xi32>
}

// CHECK-LABEL: @folds_keep_the_prefix
// CHECK-NEXT: mhlo.constant dense<[-128, 3]>
func.func @folds_keep_the_prefix() -> tensor<2xi8> {
  %a = mhlo.constant dense<[127, 2]> : tensor<2xi8>
  %b = mhlo.constant dense<1> : tensor<2xi8>
  %sum = mhlo.add %a, %b : tensor<2xi8>
  return %sum : tensor<2xi8>
}
