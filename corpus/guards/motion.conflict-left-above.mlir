// passfuzz finding, format 1
// kind: wrong-result
// blame: tpu-cluster.form
// pipeline: tf-tpu-cluster-formation
// disabled-guard: motion.conflict-left-above
// entry: @main
// argument: dense<0> : tensor<1x1xi8>
// argument: dense<-1> : tensor<1x1xi8>
// expected: variable 0 = dense<[[-2]]> : tensor<1x1xi8>
// actual: variable 0 = dense<[[-1]]> : tensor<1x1xi8>
// RUN: passfuzz replay %s --disable-guard motion.conflict-left-above
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1x1xi8>>>, %arg1: tensor<1x1xi8>) {
    "tf.TPUReplicateMetadata"() <{num_replicas = 1 : i64}> {_replication_info = "cluster1"} : () -> ()
    "tf.AssignAddVariableOp"(%arg0, %arg1) {_replication_info = "cluster1"} : (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<1x1xi8>) -> ()
    %0 = "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<1x1xi8>>>) -> tensor<1x1xi8>
    %1 = "tf.ReadVariableOp"(%arg0) {_replication_info = "cluster1"} : (tensor<!tf_type.resource<tensor<1x1xi8>>>) -> tensor<1x1xi8>
    "tf.AssignAddVariableOp"(%arg0, %0) : (tensor<!tf_type.resource<tensor<1x1xi8>>>, tensor<1x1xi8>) -> ()
    return
  }
}
