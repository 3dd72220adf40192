// passfuzz finding, format 1
// kind: dominance
// blame: merge-if.merge
// pipeline: tf-merge-control-flow
// disabled-guard: merge-if.data-between
// expected: valid IR
// actual: 'tf.Yield' op operand #1 does not dominate this use
// RUN: passfuzz replay %s --disable-guard merge-if.data-between
module {
  func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<f32>, %arg3: tensor<!tf_type.resource<tensor<f32>>>, %arg4: tensor<1xi8>, %arg5: tensor<i1>) {
    %0 = "tf_device.cluster"() ({
      %1 = "tf.IfRegion"(%arg5) <{is_stateless = false}> ({
        "tf.Yield"(%arg1) : (tensor<1xf32>) -> ()
      }, {
        "tf.Yield"(%arg0) : (tensor<1xf32>) -> ()
      }) : (tensor<i1>) -> tensor<1xf32>
      %2 = "tf.Sum"(%1, %arg4) : (tensor<1xf32>, tensor<1xi8>) -> tensor<f32>
      %3 = "tf.IfRegion"(%arg5) <{is_stateless = false}> ({
        "tf.Yield"(%2) : (tensor<f32>) -> ()
      }, {
        "tf.Yield"(%arg2) : (tensor<f32>) -> ()
      }) : (tensor<i1>) -> tensor<f32>
      tf_device.return %3 : tensor<f32>
    }) : () -> tensor<f32>
    return
  }
}
