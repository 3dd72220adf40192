// TensorFlow's CPU kernel gives the least finite number, and nothing greater.
// RUN: sed s/0xFF800000/0xFF7FFFFF/ %s | passfuzz check %s -
// RUN: sed s/0xFF800000/0xFF7FFFFE/ %s | exits 1 passfuzz check %s -

!t = tensor<1x1x1x1xf32>
func.func @main() -> !t {
  %0 = "tf.Const"() {value = dense<0xFF800000> : !t} : () -> !t
  %1 = "tf.MaxPool"(%0) {ksize = [1, 1, 1, 1], padding = "VALID", strides = [1, 1, 1, 1]} : (!t) -> !t
  return %1 : !t
}
