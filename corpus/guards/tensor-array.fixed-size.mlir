// passfuzz finding, format 1
// kind: new-undefined
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.fixed-size
// entry: @main
// argument: dense<0> : tensor<1x1xi8>
// argument: dense<0> : tensor<1x1x1xi8>
// argument: dense<0> : tensor<1xi8>
// expected: variable 0 = dense<[[0]]> : tensor<1x1xi8>
// actual: error in tf.Slice: the slice 0:1 is out of range for a dimension of size 0
// RUN: passfuzz replay %s --disable-guard tensor-array.fixed-size
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>, %arg1: tensor<1x1x1xi8>, %arg2: tensor<1xi8>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i8, dynamic_size = true}> : (tensor<i8>) -> (tensor<1x!tf_type.resource<tensor<1x1xi8>>>, tensor<f32>)
    %2 = "tf.TensorArrayScatterV3"(%1#0, %arg2, %arg1, %1#1) : (tensor<1x!tf_type.resource<tensor<1x1xi8>>>, tensor<1xi8>, tensor<1x1x1xi8>, tensor<f32>) -> tensor<f32>
    return
  }
}
