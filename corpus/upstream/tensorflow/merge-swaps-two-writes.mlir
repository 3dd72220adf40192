// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-merge-control-flow on tf.AssignVariableOp, tf.IfRegion, tf.LessEqual, tf_device.cluster
// tensorflow: tf-merge-control-flow
// entry: @main
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<false> : tensor<i1>
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<-1.000000e+00> : tensor<1xf32>
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<false> : tensor<i1>
// expected: variable 0 = dense<[-1.0]> : tensor<1xf32>
// actual: variable 0 = dense<[0.0]> : tensor<1xf32>
// RUN: passfuzz replay %s --tensorflow tf-merge-control-flow
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: After merging on two conditions, the write of %arg4 is above the write of %1 to
//   the same variable, which it used to follow. The output verifies.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops on real variables: the variable ends as -1 before and as 0 after.
// Status: Not known to us; one search of the issue tracker found no report. Like merge-two-
//   conditions it needs two interleaved conditions, but it is silent.
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1xf32>>>, %arg1: tensor<i1>, %arg2: tensor<1xf32>, %arg3: tensor<1xf32>, %arg4: tensor<1xf32>, %arg5: tensor<1xf32>, %arg6: tensor<1xf32>, %arg7: tensor<i1>) {
    "tf_device.cluster"() ({
      %0 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
        "tf.Yield"(%arg3) : (tensor<1xf32>) -> ()
      }, {
        "tf.Yield"(%arg2) : (tensor<1xf32>) -> ()
      }) : (tensor<i1>) -> tensor<1xf32>
      %1 = "tf.IfRegion"(%arg7) <{is_stateless = false}> ({
        "tf.Yield"(%arg6) : (tensor<1xf32>) -> ()
      }, {
        "tf.Yield"(%arg5) : (tensor<1xf32>) -> ()
      }) : (tensor<i1>) -> tensor<1xf32>
      "tf.AssignVariableOp"(%arg0, %1) : (tensor<!tf_type.resource<tensor<1xf32>>>, tensor<1xf32>) -> ()
      "tf.IfRegion"(%arg7) <{is_stateless = false}> ({
        %2 = "tf.LessEqual"(%0, %0) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      "tf.AssignVariableOp"(%arg0, %arg4) : (tensor<!tf_type.resource<tensor<1xf32>>>, tensor<1xf32>) -> ()
      "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
