// passfuzz finding, format 1
// kind: wrong-result
// blame: transposes.sink
// pipeline: tf-layout-optimization{fold-transpose-in-ops=false}
// entry: @main
// argument: dense<0.000000e+00> : tensor<1x1x1x1xf32>
// argument: dense<168130.16> : tensor<1x1x1x1xf32>
// expected: dense<[[[[0.0]]]]> : tensor<1x1x1x1xf32>
// actual: dense<[[[[336260.3]]]]> : tensor<1x1x1x1xf32>
// RUN: passfuzz replay %s
module {
  func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
    "tf.TPUReplicateMetadata"() <{num_replicas = 3 : i64}> {_replication_info = "cluster1"} : () -> ()
    %0 = "tf.TPUReplicatedInput"(%arg1, %arg0, %arg0) : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %1 = "tf.Const"() <{value = dense<[0, 1, 3, 2]> : tensor<4xi8>}> : () -> tensor<4xi8>
    %2 = "tf.Transpose"(%0, %1) {_replication_info = "cluster1"} : (tensor<1x1x1x1xf32>, tensor<4xi8>) -> tensor<1x1x1x1xf32>
    %3 = "tf.AddV2"(%2, %2) {_replication_info = "cluster1"} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %4:3 = "tf.TPUReplicatedOutput"(%3) : (tensor<1x1x1x1xf32>) -> (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>)
    return %4#1 : tensor<1x1x1x1xf32>
  }
}
