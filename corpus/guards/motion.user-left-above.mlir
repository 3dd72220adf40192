// passfuzz finding, format 1
// kind: dominance
// blame: tpu-cluster.form
// pipeline: tf-tpu-cluster-formation
// disabled-guard: motion.user-left-above
// expected: valid IR
// actual: 'tf.StopGradient' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard motion.user-left-above
module {
  func.func @main(%arg0: tensor<f32>, %arg1: tensor<1xf32>) {
    %0 = "tf.Mul"(%arg0, %arg0) {_replication_info = "cluster1"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %1 = "tf.StopGradient"(%0) : (tensor<f32>) -> tensor<f32>
    %2 = "tf.Tanh"(%arg1) {_replication_info = "cluster1"} : (tensor<1xf32>) -> tensor<1xf32>
    "tf.TPUReplicateMetadata"() <{num_replicas = 1 : i64}> {_replication_info = "cluster1"} : () -> ()
    "tf.UnknownEffect"() : () -> ()
    return
  }
}
