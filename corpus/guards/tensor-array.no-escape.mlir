// passfuzz finding, format 1
// kind: wrong-result
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.no-escape
// entry: @main
// expected: tf.UnknownEffect(handle of a local resource)
// actual: tf.UnknownEffect(dense<> : tensor<0x2xf32>)
// RUN: passfuzz replay %s --disable-guard tensor-array.no-escape
module {
  func.func @main() {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = f32, element_shape = #tf_type.shape<2>}> : (tensor<i8>) -> (tensor<1x!tf_type.resource<tensor<1xf32>>>, tensor<f32>)
    "tf.UnknownEffect"(%1#0) : (tensor<1x!tf_type.resource<tensor<1xf32>>>) -> ()
    return
  }
}
