// passfuzz finding, format 1
// kind: new-undefined
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.same-shape
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<1xi8>
// argument: dense<0> : tensor<1x2xi8>
// argument: dense<1> : tensor<1xi8>
// expected: dense<0> : tensor<i8>
// actual: error in tf.Reshape: cannot reshape [1] to [1, 2]
// RUN: passfuzz replay %s --disable-guard tensor-array.same-shape
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<1xi8>, %arg3: tensor<1x2xi8>, %arg4: tensor<1xi8>) -> tensor<i8> {
    %0 = "tf.Const"() <{value = dense<3> : tensor<i8>}> : () -> tensor<i8>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i8}> : (tensor<i8>) -> (tensor<2x!tf_type.resource<tensor<2xi8>>>, tensor<f32>)
    %2 = "tf.TensorArrayScatterV3"(%1#0, %arg4, %arg3, %1#1) : (tensor<2x!tf_type.resource<tensor<2xi8>>>, tensor<1xi8>, tensor<1x2xi8>, tensor<f32>) -> tensor<f32>
    %3 = "tf.TensorArrayWriteV3"(%1#0, %arg1, %arg2, %2) : (tensor<2x!tf_type.resource<tensor<2xi8>>>, tensor<i8>, tensor<1xi8>, tensor<f32>) -> tensor<f32>
    return %arg0 : tensor<i8>
  }
}
