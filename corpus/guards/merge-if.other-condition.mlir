// passfuzz finding, format 1
// kind: wrong-result
// blame: merge-if.merge
// pipeline: tf-merge-control-flow
// disabled-guard: merge-if.other-condition
// entry: @main
// argument: dense<true> : tensor<i1>
// argument: dense<-5.000000e+00> : tensor<1xf32>
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<false> : tensor<i1>
// expected: variable 0 = dense<[-5.0]> : tensor<1xf32>
// actual: variable 0 = dense<[0.0]> : tensor<1xf32>
// RUN: passfuzz replay %s --disable-guard merge-if.other-condition
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<1xf32>, %arg2: tensor<!tf_type.resource<tensor<1xf32>>>, %arg3: tensor<i1>) {
    "tf_device.cluster"() ({
      "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      "tf.IfRegion"(%arg3) <{is_stateless = false}> ({
        "tf.Yield"() : () -> ()
      }, {
        "tf.AssignAddVariableOp"(%arg2, %arg1) : (tensor<!tf_type.resource<tensor<1xf32>>>, tensor<1xf32>) -> ()
        "tf.Yield"() : () -> ()
      }) : (tensor<i1>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
