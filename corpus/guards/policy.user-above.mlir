// passfuzz finding, format 1
// kind: dominance
// blame: policy.cluster
// pipeline: cluster-ops-by-policy
// disabled-guard: policy.user-above
// expected: valid IR
// actual: 'tf.Less' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard policy.user-above
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<i1>) -> tensor<i1> {
    %0 = "tf.AddV2"(%arg0, %arg0) : (tensor<i8>, tensor<i8>) -> tensor<i8>
    %1 = "tf.Less"(%0, %0) : (tensor<i8>, tensor<i8>) -> tensor<i1>
    %2 = "tf.IfRegion"(%1) <{is_stateless = false}> ({
      "tf.Yield"(%0) : (tensor<i8>) -> ()
    }, {
      "tf.Yield"(%arg1) : (tensor<i8>) -> ()
    }) : (tensor<i1>) -> tensor<i8>
    return %arg2 : tensor<i1>
  }
}
