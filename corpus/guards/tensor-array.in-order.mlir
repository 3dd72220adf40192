// passfuzz finding, format 1
// kind: wrong-result
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.in-order
// entry: @main
// argument: dense<[[[-1, 127, -1]], [[-6, -1, 127]], [[0, -2, 127]]]> : tensor<3x1x3xi8>
// expected: tf.UnknownEffect(dense<[[[-1, 127, -1]], [[-6, -1, 127]], [[0, -2, 127]]]> : tensor<3x1x3xi8>)
// actual: tf.UnknownEffect(dense<[[[-6, -1, 127]], [[-1, 127, -1]], [[0, -2, 127]]]> : tensor<3x1x3xi8>)
// RUN: passfuzz replay %s --disable-guard tensor-array.in-order
module {
  func.func @main(%arg0: tensor<3x1x3xi8>) {
    %0 = "tf.Const"() <{value = dense<3> : tensor<i8>}> : () -> tensor<i8>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i8}> : (tensor<i8>) -> (tensor<1x!tf_type.resource<tensor<1x3xi8>>>, tensor<f32>)
    %2 = "tf.Const"() <{value = dense<[1, 0, 2]> : tensor<3xi8>}> : () -> tensor<3xi8>
    %3 = "tf.TensorArrayScatterV3"(%1#0, %2, %arg0, %1#1) : (tensor<1x!tf_type.resource<tensor<1x3xi8>>>, tensor<3xi8>, tensor<3x1x3xi8>, tensor<f32>) -> tensor<f32>
    %4 = "tf.TensorArrayGatherV3"(%1#0, %2, %3) : (tensor<1x!tf_type.resource<tensor<1x3xi8>>>, tensor<3xi8>, tensor<f32>) -> tensor<3x1x3xi8>
    "tf.UnknownEffect"(%4) : (tensor<3x1x3xi8>) -> ()
    return
  }
}
