// passfuzz finding, format 1
// kind: wrong-result
// blame: quant-remove-redundant-stats
// pipeline: quant-remove-redundant-stats
// disabled-guard: stats.only-qcast
// expected: 1 stats ops, and number 1 is dense<0.000000e+00> : tensor<2xf32> after 0 other ops
// actual: 0 stats ops
// RUN: passfuzz replay %s --disable-guard stats.only-qcast
module {
  func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<!tf_type.resource<tensor<2xf32>>>) {
    %0 = "quantization.stats"(%arg0) <{layerStats = dense<0.000000e+00> : tensor<2xf32>}> : (tensor<2xf32>) -> tensor<2xf32>
    %1 = "quantization.qcast"(%0) : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 1.250000e-01:-1>>
    "tf.AssignVariableOp"(%arg1, %0) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
    return
  }
}
