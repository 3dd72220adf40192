// passfuzz finding, format 1
// kind: wrong-result
// blame: tensor-array.decompose
// pipeline: tf-tensor-array-ops-decomposition
// disabled-guard: tensor-array.same-size
// entry: @main
// argument: dense<false> : tensor<i1>
// expected: dense<1> : tensor<i32>
// actual: dense<0> : tensor<i32>
// RUN: passfuzz replay %s --disable-guard tensor-array.same-size
module {
  func.func @main(%arg0: tensor<i1>) -> tensor<i32> {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i32}> : (tensor<i32>) -> (tensor<1x!tf_type.resource<tensor<i32>>>, tensor<f32>)
    %2 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %3:2 = "tf.TensorArrayV3"(%2) <{dtype = i32, element_shape = #tf_type.shape<>}> : (tensor<i32>) -> (tensor<1x!tf_type.resource<tensor<i32>>>, tensor<f32>)
    %4 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
      "tf.Yield"(%1#0) : (tensor<1x!tf_type.resource<tensor<i32>>>) -> ()
    }, {
      "tf.Yield"(%3#0) : (tensor<1x!tf_type.resource<tensor<i32>>>) -> ()
    }) : (tensor<i1>) -> tensor<1x!tf_type.resource<tensor<i32>>>
    %5 = "tf.TensorArraySizeV3"(%3#0, %3#1) : (tensor<1x!tf_type.resource<tensor<i32>>>, tensor<f32>) -> tensor<i32>
    return %5 : tensor<i32>
  }
}
