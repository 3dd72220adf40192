// passfuzz finding, format 1
// kind: wrong-result
// blame: transposes.sink
// pipeline: tf-layout-optimization{force-data-format=NHWC}
// disabled-guard: transposes.operands-agree
// entry: @main
// argument: dense<[[[[-2, -1], [3, 0]], [[5, 1], [6, 5]]], [[[5, 4], [-1, 1]], [[-2, 0], [6, 5]]]]> : tensor<2x2x2x2xi8>
// expected: dense<[[[[-4, 8], [4, 7]], [[2, 6], [1, 10]]], [[[10, -3], [2, 6]], [[3, 7], [1, 10]]]]> : tensor<2x2x2x2xi8>
// actual: dense<[[[[-4, 6], [10, 12]], [[-2, 0], [2, 10]]], [[[10, -2], [-4, 12]], [[8, 2], [0, 10]]]]> : tensor<2x2x2x2xi8>
// RUN: passfuzz replay %s --disable-guard transposes.operands-agree
module {
  func.func @main(%arg0: tensor<2x2x2x2xi8>) -> tensor<2x2x2x2xi8> {
    %0 = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi8>}> : () -> tensor<4xi8>
    %1 = "tf.Transpose"(%arg0, %0) : (tensor<2x2x2x2xi8>, tensor<4xi8>) -> tensor<2x2x2x2xi8>
    %2 = "tf.Const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi8>}> : () -> tensor<4xi8>
    %3 = "tf.Transpose"(%arg0, %2) : (tensor<2x2x2x2xi8>, tensor<4xi8>) -> tensor<2x2x2x2xi8>
    %4 = "tf.Add"(%1, %3) : (tensor<2x2x2x2xi8>, tensor<2x2x2x2xi8>) -> tensor<2x2x2x2xi8>
    return %4 : tensor<2x2x2x2xi8>
  }
}
