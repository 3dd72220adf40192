// passfuzz finding, format 1
// kind: new-undefined
// blame: transposes.hoist
// pipeline: tf-move-transposes{fold-transpose-in-ops=false}
// disabled-guard: transposes.users-agree
// entry: @main
// argument: dense<0.000000e+00> : tensor<3x1x1xf32>
// argument: dense<0.000000e+00> : tensor<3x1x1xf32>
// argument: dense<0.000000e+00> : tensor<1x1x3xf32>
// argument: dense<true> : tensor<i1>
// expected: dense<[[[0.0]], [[0.0]], [[0.0]]]> : tensor<3x1x1xf32>
// actual: error in tf.Cast: a tensor<3x1x1xf32> is not a tensor<1x1x3xf32>
// RUN: passfuzz replay %s --disable-guard transposes.users-agree
module {
  func.func @main(%arg0: tensor<3x1x1xf32>, %arg1: tensor<3x1x1xf32>, %arg2: tensor<1x1x3xf32>, %arg3: tensor<i1>) -> tensor<3x1x1xf32> {
    %0:2 = "tf.IfRegion"(%arg3) <{is_stateless = false}> ({
      %1 = "tf.AddV2"(%arg2, %arg2) : (tensor<1x1x3xf32>, tensor<1x1x3xf32>) -> tensor<1x1x3xf32>
      %2 = "tf.Const"() <{value = dense<[0, 1, 2]> : tensor<3xi8>}> : () -> tensor<3xi8>
      %3 = "tf.Transpose"(%1, %2) : (tensor<1x1x3xf32>, tensor<3xi8>) -> tensor<1x1x3xf32>
      %4 = "tf.AddV2"(%3, %1) : (tensor<1x1x3xf32>, tensor<1x1x3xf32>) -> tensor<1x1x3xf32>
      %5 = "tf.Const"() <{value = dense<[2, 0, 1]> : tensor<3xi8>}> : () -> tensor<3xi8>
      %6 = "tf.Transpose"(%4, %5) : (tensor<1x1x3xf32>, tensor<3xi8>) -> tensor<3x1x1xf32>
      "tf.Yield"(%arg1, %6) : (tensor<3x1x1xf32>, tensor<3x1x1xf32>) -> ()
    }, {
      "tf.Yield"(%arg0, %arg0) : (tensor<3x1x1xf32>, tensor<3x1x1xf32>) -> ()
    }) : (tensor<i1>) -> (tensor<3x1x1xf32>, tensor<3x1x1xf32>)
    return %0#0 : tensor<3x1x1xf32>
  }
}
