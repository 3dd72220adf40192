// RUN: passfuzz opt %s --pass-pipeline='builtin.module(stablehlo-legalize-to-hlo,func.func(mhlo-optimize))' | FileCheck %s
// RUN: passfuzz check %s --pipeline 'stablehlo-legalize-to-hlo,func.func(mhlo-optimize)'

// CHECK-LABEL: @main
// CHECK-NEXT: %0 = "mhlo.slice"(%arg0) <{limit_indices = dense<[2, 4]> : tensor<2xi64>, start_indices = dense<[0, 1]>
// CHECK-NEXT: "mhlo.concatenate"(%0, %arg1)
func.func @main(%x: tensor<2x5xi32>, %y: tensor<2x1xi32>) -> tensor<2x4xi32> {
  %a = stablehlo.slice %x [0:2, 1:2] : (tensor<2x5xi32>) -> tensor<2x1xi32>
  %b = stablehlo.slice %x [0:2, 2:4] : (tensor<2x5xi32>) -> tensor<2x2xi32>
  %c = stablehlo.concatenate %a, %b, %y, dim = 1 : (tensor<2x1xi32>, tensor<2x2xi32>, tensor<2x1xi32>) -> tensor<2x4xi32>
  func.return %c : tensor<2x4xi32>
}

// CHECK-LABEL: @whole_tensor
// CHECK-NEXT: return %arg0
func.func @whole_tensor(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.slice %x [0:1] : (tensor<4xf32>) -> tensor<1xf32>
  %b = stablehlo.slice %x [1:3] : (tensor<4xf32>) -> tensor<2xf32>
  %c = stablehlo.slice %x [3:4] : (tensor<4xf32>) -> tensor<1xf32>
  %r = stablehlo.concatenate %a, %b, %c, dim = 0 : (tensor<1xf32>, tensor<2xf32>, tensor<1xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @gap
// CHECK: "mhlo.concatenate"(%0, %1)
func.func @gap(%x: tensor<4xf32>) -> tensor<2xf32> {
  %a = stablehlo.slice %x [0:1] : (tensor<4xf32>) -> tensor<1xf32>
  %b = stablehlo.slice %x [2:3] : (tensor<4xf32>) -> tensor<1xf32>
  %r = stablehlo.concatenate %a, %b, dim = 0 : (tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @reshaped_broadcast
// CHECK-NEXT: %0 = mhlo.reshape %arg0 : (tensor<1x5xi8>) -> tensor<5xi8>
// CHECK-NEXT: "mhlo.broadcast_in_dim"(%0) <{broadcast_dimensions = dense<1> : tensor<1xi64>}> : (tensor<5xi8>) -> tensor<3x5xi8>
func.func @reshaped_broadcast(%x: tensor<1x5xi8>) -> tensor<3x5xi8> {
  %wide = stablehlo.broadcast_in_dim %x, dims = [1, 2] : (tensor<1x5xi8>) -> tensor<3x1x5xi8>
  %r = stablehlo.reshape %wide : (tensor<3x1x5xi8>) -> tensor<3x5xi8>
  return %r : tensor<3x5xi8>
}
