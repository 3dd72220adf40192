// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-tensor-array-ops-decomposition on tf.TensorArrayV3, tf.UnknownEffect
// tensorflow: tf-tensor-array-ops-decomposition
// entry: @main
// expected: tf.UnknownEffect(handle of a local resource)
// actual: tf.UnknownEffect(dense<> : tensor<0x1x3x3xi32>)
// RUN: passfuzz replay %s --tensorflow tf-tensor-array-ops-decomposition
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: An op that the pass does not know takes the array. The pass succeeds, and that op
//   then gets a variable, which is another kind of resource.
// Confirmed: In the output that TensorFlow prints from Python, the operand of tf.UnknownEffect is
//   the result of tf.MlirLocalVarOp.
// Status: Not among the pitfalls that we knew. We did not search TensorFlow's tracker for it.
module {
  func.func @main() {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i32, element_shape = #tf_type.shape<1x3x3>}> : (tensor<i32>) -> (tensor<1x!tf_type.resource<tensor<1x3x3xi32>>>, tensor<f32>)
    "tf.UnknownEffect"(%1#0) : (tensor<1x!tf_type.resource<tensor<1x3x3xi32>>>) -> ()
    return
  }
}
