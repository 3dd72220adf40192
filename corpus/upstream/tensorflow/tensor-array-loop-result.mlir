// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-tensor-array-ops-decomposition on tf.Less, tf.TensorArrayV3, tf.While
// tensorflow: tf-tensor-array-ops-decomposition
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<0.000000e+00> : tensor<f32>
// expected: dense<3> : tensor<i32>
// actual: dense<0> : tensor<i32>
// RUN: passfuzz replay %s --tensorflow tf-tensor-array-ops-decomposition
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: After it rewrites a loop whose body has a TensorArray, the pass replaces all the
//   loop's results by its initial operands, so @main returns its argument.
// Confirmed: The output that TensorFlow prints from Python ends in `return %arg0`, and nothing uses
//   the results of tf.While.
// Status: Known, as in the test data tensor-array-loop-result. Here the loop carries no array at all.
module {
  func.func @more2(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<i32>) -> tensor<i1> {
    %0 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
    %1 = "tf.Less"(%arg2, %0) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    return %1 : tensor<i1>
  }
  func.func @step3(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<i32>) -> (tensor<f32>, tensor<f32>, tensor<i32>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %1:2 = "tf.TensorArrayV3"(%0) <{dtype = i64, element_shape = #tf_type.shape<>}> : (tensor<i32>) -> (tensor<1x!tf_type.resource<tensor<i64>>>, tensor<f32>)
    %2 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
    return %arg1, %arg0, %2 : tensor<f32>, tensor<f32>, tensor<i32>
  }
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<f32>) -> tensor<i32> {
    %0:3 = "tf.While"(%arg1, %arg1, %arg0) <{body = @step3, cond = @more2, is_stateless = false}> : (tensor<f32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<f32>, tensor<i32>)
    return %0#2 : tensor<i32>
  }
}
