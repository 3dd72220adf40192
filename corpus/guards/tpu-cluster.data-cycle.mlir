// passfuzz finding, format 1
// kind: dominance
// blame: tpu-cluster.form
// pipeline: tf-tpu-cluster-formation
// disabled-guard: tpu-cluster.data-cycle
// expected: valid IR
// actual: 'tf.AddV2' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard tpu-cluster.data-cycle
module {
  func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<i8>) -> tensor<1xi8> {
    %0 = "tf.Rank"(%arg0) {_replication_info = "cluster5"} : (tensor<1x1xi8>) -> tensor<i8>
    %1 = "tf.ExpandDims"(%0, %arg1) : (tensor<i8>, tensor<i8>) -> tensor<1xi8>
    %2 = "tf.AddV2"(%1, %1) {_replication_info = "cluster5"} : (tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
    "tf.TPUReplicateMetadata"() <{num_replicas = 1 : i64}> {_replication_info = "cluster5"} : () -> ()
    return %2 : tensor<1xi8>
  }
}
