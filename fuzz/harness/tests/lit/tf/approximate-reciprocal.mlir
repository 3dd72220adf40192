// TensorFlow's reciprocal of a vector of ones is 0.99999994.
// RUN: sed 's/RealDiv/Mul/; s/<1.0>/<0.99999994>/' %s | passfuzz check %s -
// RUN: sed 's/RealDiv/Mul/; s/<1.0>/<0.999999>/' %s | exits 1 passfuzz check %s -

!t = tensor<8xf32>
func.func @main(%x: !t) -> !t {
  %0 = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %1 = "tf.RealDiv"(%x, %0) : (!t, !t) -> !t
  return %1 : !t
}
