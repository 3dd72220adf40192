// passfuzz finding, format 1
// kind: invalid-ir
// blame: unpack-module.unpack
// pipeline: tf-xla-call-module-op-to-stablehlo-pass
// disabled-guard: unpack-module.signature
// expected: valid IR
// actual: 'func.call' op needs (tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) as the callee's arguments, but got ()
// RUN: passfuzz replay %s --disable-guard unpack-module.signature
module {
  func.func @branch2() {
    "tf.XlaCallModule"() <{Sout = [#tf_type.shape<>, #tf_type.shape<1x2>, #tf_type.shape<1x2>, #tf_type.shape<?x2>], module = "module {\0A  func.func @main(%arg0: tensor<i32>, %arg1: tensor<f32>, %arg2: tensor<f32>, %arg3: tensor<f32>, %arg4: tensor<f32>) -> (tensor<i32>, tensor<1x2xi32>, tensor<1x2xi32>, tensor<1x2xi32>) {\0A    %0 = stablehlo.broadcast %arg0, sizes = [1, 1] : (tensor<i32>) -> tensor<1x1xi32>\0A    %1 = stablehlo.constant dense<[[0, 0], [1, 2]]> : tensor<2x2xi64>\0A    %2 = \22stablehlo.gather\22(%0, %1) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<1x1xi32>, tensor<2x2xi64>) -> tensor<1x2xi32>\0A    %3 = stablehlo.constant dense<-1> : tensor<1x2xi32>\0A    %4 = stablehlo.clamp %arg0, %2, %3 : (tensor<i32>, tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<1x2xi32>\0A    %5 = stablehlo.constant dense<0> : tensor<i32>\0A    %6 = stablehlo.constant dense<1> : tensor<i32>\0A    %7 = stablehlo.constant dense<1> : tensor<i32>\0A    %8:4 = stablehlo.while(%arg5 = %5, %arg6 = %4, %arg7 = %4, %arg8 = %4) : tensor<i32>, tensor<1x2xi32>, tensor<1x2xi32>, tensor<1x2xi32>\0A    cond {\0A      %9 = stablehlo.compare LT, %arg5, %6 : (tensor<i32>, tensor<i32>) -> tensor<i1>\0A      stablehlo.return %9 : tensor<i1>\0A    } do {\0A      %10 = stablehlo.constant dense<[[-2, 2147483646]]> : tensor<1x2xi32>\0A      %11 = stablehlo.add %arg5, %7 : tensor<i32>\0A      stablehlo.return %11, %10, %10, %10 : tensor<i32>, tensor<1x2xi32>, tensor<1x2xi32>, tensor<1x2xi32>\0A    }\0A    return %8#0, %8#1, %8#2, %8#3 : tensor<i32>, tensor<1x2xi32>, tensor<1x2xi32>, tensor<1x2xi32>\0A  }\0A}\0A", version = 0 : i64}> : () -> ()
    return
  }
  func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
    return %arg0 : tensor<1xi8>
  }
}
