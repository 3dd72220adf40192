// passfuzz finding, format 1
// kind: dominance
// blame: aggregators.convert
// pipeline: quant-convert-tf-custom-aggregator-op-to-quant-stats
// disabled-guard: aggregators.unused-statistics
// expected: valid IR
// actual: 'func.return' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard aggregators.unused-statistics
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<3x3xf32>>>, %arg1: tensor<1x1xf32>) -> tensor<f32> {
    %0:4 = "tf.CustomAggregator"(%arg1) {max = 0.000000e+00 : f32, min = 0.000000e+00 : f32} : (tensor<1x1xf32>) -> (tensor<1x1xf32>, tensor<f32>, tensor<f32>, tensor<0xi8>)
    return %0#1 : tensor<f32>
  }
}
