// passfuzz finding, format 1
// kind: wrong-result
// blame: tpu-cluster.form
// pipeline: tf-tpu-cluster-formation
// disabled-guard: tpu-cluster.effect-cycle
// entry: @main
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<-2.000000e+00> : tensor<f32>
// expected: variable 0 = dense<-2.0> : tensor<f32>
// actual: variable 0 = dense<-4.0> : tensor<f32>
// RUN: passfuzz replay %s --disable-guard tpu-cluster.effect-cycle
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<f32>>>, %arg1: tensor<f32>) {
    "tf.TPUReplicateMetadata"() <{num_replicas = 1 : i64}> {_replication_info = "cluster2"} : () -> ()
    "tf.AssignVariableOp"(%arg0, %arg1) {_replication_info = "cluster2"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %0 = "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.AssignAddVariableOp"(%arg0, %arg1) {_replication_info = "cluster2"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    "tf.AssignVariableOp"(%arg0, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return
  }
}
