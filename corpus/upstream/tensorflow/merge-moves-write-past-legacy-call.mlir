// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-merge-control-flow on tf.AssignVariableOp, tf.IfRegion, tf.LegacyCall, tf_device.cluster
// tensorflow: tf-merge-control-flow
// entry: @main
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<false> : tensor<i1>
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<-9.2233715e18> : tensor<f32>
// expected: variable 0 = dense<0.0> : tensor<f32>
// actual: variable 0 = dense<-9.2233715e18> : tensor<f32>
// RUN: passfuzz replay %s --tensorflow tf-merge-control-flow
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A write moves below a tf.LegacyCall whose callee writes the same variable.
//   TensorFlow declares that op free of effects, whatever it calls.
// Confirmed: TensorFlow's pass was run from Python, and its input and output were executed op by op
//   with tf.raw_ops on real variables: the variable ends as 0 before and as -9.2e18 after.
// Status: It has the cause of unused-legacy-call-loses-effects.
module {
  func.func @f1(%arg0: tensor<!tf_type.resource<tensor<f32>>>) {
    %0 = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}> : () -> tensor<f32>
    "tf.AssignVariableOp"(%arg0, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return
  }
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<f32>>>, %arg1: tensor<i1>, %arg2: tensor<f32>, %arg3: tensor<f32>) {
    "tf_device.cluster"() ({
      %0 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
        "tf.Yield"(%arg2) : (tensor<f32>) -> ()
      }, {
        "tf.Yield"(%arg3) : (tensor<f32>) -> ()
      }) : (tensor<i1>) -> tensor<f32>
      "tf.AssignVariableOp"(%arg0, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      "tf.LegacyCall"(%arg0) <{f = @f1}> : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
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
