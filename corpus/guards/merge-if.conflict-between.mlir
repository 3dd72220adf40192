// passfuzz finding, format 1
// kind: wrong-result
// blame: merge-if.merge
// pipeline: tf-merge-control-flow
// disabled-guard: merge-if.conflict-between
// entry: @main
// argument: dense<false> : tensor<i1>
// argument: dense<-97> : tensor<1x1xi8>
// argument: dense<0> : tensor<1x1xi8>
// argument: dense<0> : tensor<1x1xi8>
// expected: variable 0 = dense<[[0]]> : tensor<1x1xi8>
// actual: variable 0 = dense<[[-97]]> : tensor<1x1xi8>
// RUN: passfuzz replay %s --disable-guard merge-if.conflict-between
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi8>, %arg3: tensor<!tf_type.resource<tensor<1x1xi8>>>) {
    "tf_device.cluster"() ({
      %0 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"(%arg1) : (tensor<1x1xi8>) -> ()
      }, {
        "tf.Yield"(%arg1) : (tensor<1x1xi8>) -> ()
      }) : (tensor<i1>) -> tensor<1x1xi8>
      "tf.AssignAddVariableOp"(%arg3, %0) : (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<1x1xi8>) -> ()
      "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"() : () -> ()
      }, {
        "tf.AssignVariableOp"(%arg3, %arg2) : (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<1x1xi8>) -> ()
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
