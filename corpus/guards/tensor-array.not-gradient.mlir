// passfuzz finding, format 1
// kind: wrong-result
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.not-gradient
// entry: @main
// argument: dense<2> : tensor<3xi8>
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<[1, 2, 0]> : tensor<3xi8>
// argument: dense<0> : tensor<i8>
// expected: dense<[[0, 0, 0], [0, 0, 0], [4, 4, 4]]> : tensor<3x3xi8>
// actual: dense<[[0, 0, 0], [0, 0, 0], [2, 2, 2]]> : tensor<3x3xi8>
// RUN: passfuzz replay %s --disable-guard tensor-array.not-gradient
module {
  func.func @main(%arg0: tensor<3xi8>, %arg1: tensor<f32>, %arg2: tensor<3xi8>, %arg3: tensor<i8>) -> tensor<3x3xi8> {
    %0 = "tf.Const"() <{value = dense<3> : tensor<i8>}> : () -> tensor<i8>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i8, element_shape = #tf_type.shape<3>}> : (tensor<i8>) -> (tensor<1x!tf_type.resource<tensor<3xi8>>>, tensor<f32>)
    %2:2 = "tf.TensorArrayGradV3"(%1#0, %arg1) <{source = "a"}> : (tensor<1x!tf_type.resource<tensor<3xi8>>>, tensor<f32>) -> (tensor<1x!tf_type.resource<tensor<3xi8>>>, tensor<f32>)
    %3 = "tf.TensorArrayWriteV3"(%2#0, %arg3, %arg0, %2#1) : (tensor<1x!tf_type.resource<tensor<3xi8>>>, tensor<i8>, tensor<3xi8>, tensor<f32>) -> tensor<f32>
    %4 = "tf.TensorArrayWriteV3"(%2#0, %arg3, %arg0, %3) : (tensor<1x!tf_type.resource<tensor<3xi8>>>, tensor<i8>, tensor<3xi8>, tensor<f32>) -> tensor<f32>
    %5 = "tf.TensorArrayGatherV3"(%2#0, %arg2, %4) : (tensor<1x!tf_type.resource<tensor<3xi8>>>, tensor<3xi8>, tensor<f32>) -> tensor<3x3xi8>
    return %5 : tensor<3x3xi8>
  }
}
