// passfuzz finding, format 1
// kind: wrong-result
// blame: policy.cluster
// pipeline: cluster-ops-by-policy
// disabled-guard: policy.replicated
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<1> : tensor<i8>
// argument: dense<0> : tensor<2x1xi8>
// expected: dense<[[0], [0]]> : tensor<2x1xi8>
// actual: dense<[[-1], [-1]]> : tensor<2x1xi8>
// RUN: passfuzz replay %s --disable-guard policy.replicated
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<?x1xi8>) -> tensor<?x1xi8> {
    "tf.TPUReplicateMetadata"() <{num_replicas = 2 : i64}> {_replication_info = "cluster1"} : () -> ()
    %0 = "tf.TPUReplicatedInput"(%arg1, %arg0) : (tensor<i8>, tensor<i8>) -> tensor<i8>
    %1 = "tf.Neg"(%0) {_replication_info = "cluster1"} : (tensor<i8>) -> tensor<i8>
    %2 = "tf.AddV2"(%arg2, %1) {_replication_info = "cluster1"} : (tensor<?x1xi8>, tensor<i8>) -> tensor<?x1xi8>
    %3:2 = "tf.TPUReplicatedOutput"(%2) : (tensor<?x1xi8>) -> (tensor<?x1xi8>, tensor<?x1xi8>)
    return %3#1 : tensor<?x1xi8>
  }
}
