// passfuzz finding, format 1
// kind: invalid-ir
// blame: unpack-module.sharding
// pipeline: tf-xla-call-module-op-to-stablehlo-pass
// disabled-guard: unpack-module.same-type
// expected: valid IR
// actual: 'func.return' op needs (tensor<i1>, tensor<3xf32>, tensor<?xf32>) as the function's results, but got (tensor<i1>, tensor<3xf32>, tensor<4xf32>)
// RUN: passfuzz replay %s --disable-guard unpack-module.same-type
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<3xi32>>>, %arg1: tensor<f32>, %arg2: tensor<3xf32>) {
    %0:3 = "tf.XlaCallModule"(%arg2, %arg1) <{Sout = [#tf_type.shape<>, #tf_type.shape<3>, #tf_type.shape<?>], module = "module {\0A  func.func @main(%arg0: tensor<3xf32>, %arg1: tensor<f32>) -> (tensor<i1>, tensor<3xf32>, tensor<?xf32>) {\0A    %0 = stablehlo.constant dense<5.000000e+00> : tensor<f32>\0A    %1 = stablehlo.compare GT, %arg1, %0 : (tensor<f32>, tensor<f32>) -> tensor<i1>\0A    %2 = stablehlo.constant dense<0x7FC00000> : tensor<3xf32>\0A    %3 = stablehlo.divide %arg0, %2 : tensor<3xf32>\0A    %4 = stablehlo.multiply %3, %2 : tensor<3xf32>\0A    %5 = stablehlo.convert %arg0 : tensor<3xf32>\0A    %6 = stablehlo.pad %5, %0, low = [1], high = [0], interior = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<4xf32>\0A    %7 = stablehlo.custom_call @Sharding(%4) {mhlo.sharding = \22{replicated}\22} : (tensor<3xf32>) -> tensor<3xf32>\0A    %8 = stablehlo.custom_call @Sharding(%6) {mhlo.sharding = \22{replicated}\22} : (tensor<4xf32>) -> tensor<?xf32>\0A    return %1, %7, %8 : tensor<i1>, tensor<3xf32>, tensor<?xf32>\0A  }\0A}\0A", version = 0 : i64}> : (tensor<3xf32>, tensor<f32>) -> (tensor<i1>, tensor<3xf32>, tensor<?xf32>)
    return
  }
}
