// A constant zero may lose its sign, but no more than that.
// RUN: sed 's/<\[-0.0,/<[0.0,/' %s | passfuzz check %s -
// RUN: sed 's/, -1.0\]/, 1.0]/' %s | exits 1 passfuzz check %s -

func.func @main(%condition: tensor<i1>) -> tensor<2xf32> {
  %0 = "tf.Const"() {value = dense<[-0.0, -1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  "tf.IfRegion"(%condition) ({
    // TensorFlow folds a cast that would fail to such a constant, and its verifier accepts that.
    %1 = "tf.Const"() {value = dense<1.0> : tensor<1xf32>} : () -> tensor<2xf32>
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return %0 : tensor<2xf32>
}
