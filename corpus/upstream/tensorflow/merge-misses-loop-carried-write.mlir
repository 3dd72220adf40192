// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-merge-control-flow on tf.AssignAddVariableOp, tf.IfRegion, tf.ReadVariableOp, tf.WhileRegion, tf_device.cluster
// tensorflow: tf-merge-control-flow
// entry: @main
// argument: dense<true> : tensor<i1>
// argument: dense<6.000000e+00> : tensor<1xf32>
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<false> : tensor<i1>
// expected: dense<[6.0]> : tensor<1xf32>, the same first 1 effects
// actual: dense<[0.0]> : tensor<1xf32>, the same first 1 effects
// RUN: passfuzz replay %s --tensorflow tf-merge-control-flow
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The read moves above a conditional that adds to the same variable, through the
//   argument of a tf.WhileRegion condition.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops on real variables: the result is 6 before and 0 after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<1xf32>, %arg2: tensor<!tf_type.resource<tensor<1xf32>>>, %arg3: tensor<i1>) -> tensor<1xf32> {
    %0 = "tf_device.cluster"() ({
      "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        %1 = "tf.WhileRegion"(%arg2) <{is_stateless = false}> ({
        ^bb0(%arg4: tensor<!tf_type.resource<tensor<1xf32>>>):
          "tf.AssignAddVariableOp"(%arg4, %arg1) : (tensor<!tf_type.resource<tensor<1xf32>>>, tensor<1xf32>) -> ()
          "tf.Yield"(%arg3) : (tensor<i1>) -> ()
        }, {
        ^bb0(%arg5: tensor<!tf_type.resource<tensor<1xf32>>>):
          "tf.Yield"(%arg5) : (tensor<!tf_type.resource<tensor<1xf32>>>) -> ()
        }) : (tensor<!tf_type.resource<tensor<1xf32>>>) -> tensor<!tf_type.resource<tensor<1xf32>>>
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      %2 = "tf.ReadVariableOp"(%arg2) : (tensor<!tf_type.resource<tensor<1xf32>>>) -> tensor<1xf32>
      %3 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"(%2) : (tensor<1xf32>) -> ()
      }, {
        "tf.Yield"(%arg1) : (tensor<1xf32>) -> ()
      }) : (tensor<i1>) -> tensor<1xf32>
      tf_device.return %3 : tensor<1xf32>
    }) : () -> tensor<1xf32>
    return %0 : tensor<1xf32>
  }
}
