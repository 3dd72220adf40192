// passfuzz finding, format 1
// kind: dominance
// blame: tf-merge-control-flow: operand #N does not dominate this use
// tensorflow: tf-merge-control-flow
// expected: valid IR
// actual: operand #N does not dominate this use
// RUN: passfuzz replay %s --tensorflow tf-merge-control-flow
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: Merges on two interleaved conditions leave tf.Log above the conditional whose
//   result it uses.
// Confirmed: Run from Python, TensorFlow accepts the input, and its own verifier rejects the
//   output.
// Status: Known: merges for different conditions are planned apart, as in the pass test merge-
//   crossed.
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<f32>, %arg2: tensor<f32>, %arg3: tensor<f32>, %arg4: tensor<i1>) {
    "tf_device.cluster"() ({
      %0 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"(%arg3) : (tensor<f32>) -> ()
      }, {
        "tf.Yield"(%arg1) : (tensor<f32>) -> ()
      }) : (tensor<i1>) -> tensor<f32>
      %1 = "tf.Log"(%0) : (tensor<f32>) -> tensor<f32>
      %2 = "tf.IfRegion"(%arg4) <{is_stateless = false}> ({
        "tf.Yield"(%arg2) : (tensor<f32>) -> ()
      }, {
        "tf.Yield"(%arg2) : (tensor<f32>) -> ()
      }) : (tensor<i1>) -> tensor<f32>
      %3 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"(%2) : (tensor<f32>) -> ()
      }, {
        "tf.Yield"(%arg2) : (tensor<f32>) -> ()
      }) : (tensor<i1>) -> tensor<f32>
      "tf.IfRegion"(%arg4) <{is_stateless = false}> ({
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
