// RUN: passfuzz opt %s --mlir-print-op-generic | passfuzz opt | passfuzz opt | FileCheck %s

func.func @products(%x: tensor<1x4x2xf32>, %k: tensor<2x2x3xf32>) {
  // CHECK: stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[f, b, 0], window = {stride = [2], pad = {{..}}1, -1]], reverse = [true]}
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[f, b, 0], window = {stride = [2], pad = [[1, -1]], reverse = [1]}
    {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x2xf32>, tensor<2x2x3xf32>) -> tensor<3x1x2xf32>
  // CHECK: stablehlo.dot_general %arg1, %arg1, batching_dims = [0] x [1], contracting_dims = [2] x [2], precision = [DEFAULT, HIGHEST]
  %1 = stablehlo.dot_general %k, %k, batching_dims = [0] x [1], contracting_dims = [2] x [2], precision = [DEFAULT, HIGHEST]
    : (tensor<2x2x3xf32>, tensor<2x2x3xf32>) -> tensor<2x2x2xf32>
  return
}

func.func @regions(%x: tensor<3xi8>, %s: tensor<i8>) {
  // CHECK: stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0]
  %0 = stablehlo.reduce(%x init: %s) applies stablehlo.maximum across dimensions = [0] : (tensor<3xi8>, tensor<i8>) -> tensor<i8>
  // CHECK: reducer([[A:%.*]]: tensor<i8>, [[B:%.*]]: tensor<i8>) {
  // CHECK-NEXT: stablehlo.subtract [[A]], [[B]]
  %1 = stablehlo.reduce(%x init: %s) across dimensions = [0] : (tensor<3xi8>, tensor<i8>) -> tensor<i8>
    reducer(%a: tensor<i8>, %b: tensor<i8>) {
      %d = stablehlo.subtract %a, %b : tensor<i8>
      stablehlo.return %d : tensor<i8>
    }
  // CHECK: mhlo.while([[I:%.*]] = %arg1) : tensor<i8>
  // CHECK: mhlo.compare LT, [[I]], %arg1, SIGNED
  // CHECK: } do {
  // CHECK-NEXT: mhlo.return [[I]]
  %2 = mhlo.while(%i = %s) : tensor<i8>
  cond {
    %c = mhlo.compare LT, %i, %s, SIGNED : (tensor<i8>, tensor<i8>) -> tensor<i1>
    mhlo.return %c : tensor<i1>
  } do {
    mhlo.return %i : tensor<i8>
  }
  return
}

func.func @transfers(%x: tensor<f16>) {
  // CHECK: mhlo.create_token : !mhlo.token
  %t = mhlo.create_token : !mhlo.token
  // CHECK: <{channel_handle = #mhlo.channel_handle<handle = 3, type = 2>, is_host_transfer = true}>
  %u = "mhlo.send"(%x, %t) {channel_handle = #mhlo.channel_handle<handle = 3, type = 2>, is_host_transfer = true}
    : (tensor<f16>, !mhlo.token) -> !mhlo.token
  // CHECK: mhlo.tuple %arg0, %1 : tuple<tensor<f16>, !mhlo.token>
  %pair = mhlo.tuple %x, %u : tuple<tensor<f16>, !mhlo.token>
  // CHECK: check.expect_close %arg0, %arg0, max_ulp_difference = 2 : tensor<f16>, tensor<f16>
  check.expect_close %x, %x, max_ulp_difference = 2 : tensor<f16>, tensor<f16>
  return
}
