// passfuzz finding, format 1
// kind: dominance
// blame: tf-merge-control-flow: operand #N does not dominate this use
// tensorflow: tf-merge-control-flow
// expected: valid IR
// actual: operand #N does not dominate this use
// RUN: passfuzz replay %s --tensorflow tf-merge-control-flow
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The second conditional depends on the first through an op between them, whose
//   result it uses only in a nested region. They are merged, and that op moves below its use.
// Confirmed: TensorFlow accepts the input, and its own verifier rejects the output.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<i1>) {
    "tf_device.cluster"() ({
      %0 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"(%arg1) : (tensor<i1>) -> ()
      }, {
        "tf.Yield"(%arg0) : (tensor<i1>) -> ()
      }) : (tensor<i1>) -> tensor<i1>
      %1 = "tf.LogicalNot"(%0) : (tensor<i1>) -> tensor<i1>
      "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        %2 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
          "tf.Yield"(%1) : (tensor<i1>) -> ()
        }, {
          "tf.Yield"(%arg0) : (tensor<i1>) -> ()
        }) : (tensor<i1>) -> tensor<i1>
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
