// passfuzz finding, format 1
// kind: invalid-ir
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.own-callee
// expected: valid IR
// actual: 'func.call' op needs (tensor<!tf_type.resource<tensor<0xi8>>>) as the callee's arguments, but got (tensor<1x!tf_type.resource<tensor<i8>>>)
// RUN: passfuzz replay %s --disable-guard tensor-array.own-callee
module {
  func.func @f4(%arg0: tensor<1x!tf_type.resource<tensor<i8>>>) {
    return
  }
  func.func @outside5(%arg0: tensor<1x!tf_type.resource<tensor<i8>>>) {
    call @f4(%arg0) : (tensor<1x!tf_type.resource<tensor<i8>>>) -> ()
    return
  }
  func.func @main() -> tensor<f32> {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i8, element_shape = #tf_type.shape<>}> : (tensor<i8>) -> (tensor<1x!tf_type.resource<tensor<i8>>>, tensor<f32>)
    "tf.StatefulPartitionedCall"(%1#0) <{f = @f4}> : (tensor<1x!tf_type.resource<tensor<i8>>>) -> ()
    return %1#1 : tensor<f32>
  }
}
