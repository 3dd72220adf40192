// passfuzz finding, format 1
// kind: wrong-result
// blame: policy.cluster
// pipeline: cluster-ops-by-policy
// disabled-guard: policy.effects
// entry: @main
// argument: dense<0> : tensor<1x1xi8>
// argument: dense<false> : tensor<i1>
// argument: dense<0> : tensor<1x1xi8>
// argument: dense<0> : tensor<1x1xi8>
// argument: dense<0> : tensor<1x1xi8>
// expected: tf.UnknownEffect(), tf.UnknownEffect(dense<[[0]]> : tensor<1x1xi8>), variable 0 = dense<[[0]]> : tensor<1x1xi8>
// actual: tf.UnknownEffect(dense<[[0]]> : tensor<1x1xi8>), tf.UnknownEffect(), variable 0 = dense<[[0]]> : tensor<1x1xi8>
// RUN: passfuzz replay %s --disable-guard policy.effects
module {
  func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<i1>, %arg2: tensor<1x1xi8>, %arg3: tensor<!tf_type.resource<tensor<1x1xi8>>>, %arg4: tensor<1x1xi8>) {
    %0 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
      "tf.Yield"(%arg0) : (tensor<1x1xi8>) -> ()
    }, {
      "tf.UnknownEffect"() : () -> ()
      "tf.Yield"(%arg2) : (tensor<1x1xi8>) -> ()
    }) : (tensor<i1>) -> tensor<1x1xi8>
    "tf.UnknownEffect"(%arg3) : (tensor<!tf_type.resource<tensor<1x1xi8>>>) -> ()
    %1 = "tf.Sub"(%0, %arg4) : (tensor<1x1xi8>, tensor<1x1xi8>) -> tensor<1x1xi8>
    return
  }
}
