// passfuzz finding, format 1
// kind: wrong-result
// blame: tpu-cluster.remove-boundaries
// pipeline: tf-tpu-cluster-formation
// disabled-guard: tpu-cluster.several-replicas
// entry: @main
// argument: dense<2> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: dense<2> : tensor<i8>
// actual: dense<0> : tensor<i8>
// RUN: passfuzz replay %s --disable-guard tpu-cluster.several-replicas
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>) -> tensor<i8> {
    %0 = "tf.TPUReplicatedInput"(%arg1, %arg0) : (tensor<i8>, tensor<i8>) -> tensor<i8>
    %1:2 = "tf.TPUReplicatedOutput"(%0) : (tensor<i8>) -> (tensor<i8>, tensor<i8>)
    return %1#1 : tensor<i8>
  }
}
