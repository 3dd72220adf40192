// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on tf.Case, tf.UnknownEffect
// tensorflow: func.func(canonicalize)
// entry: @main
// argument: dense<0.000000e+00> : tensor<1xf32>
// expected: tf.UnknownEffect()
// actual: no results or effects
// RUN: passfuzz replay %s --tensorflow 'func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A stateful tf.Case with a constant index becomes a tf.PartitionedCall, which counts
//   as pure. With its results unused it is erased, and the effects of the branch go with it.
// Confirmed: From Python, with a branch that assigns a variable, TensorFlow prints an empty @main.
//   With a result in use it prints the tf.PartitionedCall.
// Status: Not among the pitfalls that we knew. We did not search TensorFlow's tracker for it.
module {
  func.func @branch1(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>, tensor<1xi1>) {
    %0 = "tf.Const"() <{value = dense<false> : tensor<1xi1>}> : () -> tensor<1xi1>
    return %arg0, %arg0, %0 : tensor<1xf32>, tensor<1xf32>, tensor<1xi1>
  }
  func.func @branch2(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>, tensor<1xi1>) {
    "tf.UnknownEffect"() : () -> ()
    %0 = "tf.Const"() <{value = dense<false> : tensor<1xi1>}> : () -> tensor<1xi1>
    return %arg0, %arg0, %0 : tensor<1xf32>, tensor<1xf32>, tensor<1xi1>
  }
  func.func @branch3(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>, tensor<1xi1>) {
    %0 = "tf.Const"() <{value = dense<false> : tensor<1xi1>}> : () -> tensor<1xi1>
    return %arg2, %arg0, %0 : tensor<1xf32>, tensor<1xf32>, tensor<1xi1>
  }
  func.func @main(%arg0: tensor<1xf32>) {
    %0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %1:3 = "tf.Case"(%0, %arg0, %arg0, %arg0) <{branches = [@branch1, @branch2, @branch3], is_stateless = false}> : (tensor<i32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>, tensor<1xi1>)
    return
  }
}
