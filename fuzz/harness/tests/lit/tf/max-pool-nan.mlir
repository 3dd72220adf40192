// TensorFlow's constant folding drops the NaN, which must not count as a wrong result.
// RUN: sed 's/0x7FC00000/1.0/' %s > %t && passfuzz check %s %t

func.func @main() -> (tensor<1x1x1x1xf32>, tensor<i32>) {
  %x = "tf.Const"() {value = dense<[[[[0x7FC00000], [6.0]]]]> : tensor<1x1x2x1xf32>} : () -> tensor<1x1x2x1xf32>
  %y = "tf.MaxPool"(%x) {ksize = [1, 1, 2, 1], padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32>
  %z = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  return %y, %z : tensor<1x1x1x1xf32>, tensor<i32>
}
