// RUN: passfuzz run %s --entry backwards | FileCheck %s --check-prefix=BACKWARDS
// RUN: passfuzz run %s --entry normalize | FileCheck %s --check-prefix=NORMALIZE
// RUN: passfuzz run %s --entry filter_gradient | FileCheck %s --check-prefix=FILTER
// RUN: passfuzz run %s --entry mean | FileCheck %s --check-prefix=MEAN
// RUN: sed 's/dense<-0.0>/dense<0.0>/' %s > %t && passfuzz check %s %t --entry zero

// x[4:0:-2] and x[0:5:-1].
// BACKWARDS: dense<[14, 12]>
// BACKWARDS-NEXT: dense<> : tensor<0xi32>
!i = tensor<1xi32>
func.func @backwards() -> (tensor<?xi32>, tensor<?xi32>) {
  %x = "tf.Const"() {value = dense<[10, 11, 12, 13, 14]> : tensor<5xi32>} : () -> tensor<5xi32>
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %four = "tf.Const"() {value = dense<4> : !i} : () -> !i
  %five = "tf.Const"() {value = dense<5> : !i} : () -> !i
  %by_one = "tf.Const"() {value = dense<-1> : !i} : () -> !i
  %by_two = "tf.Const"() {value = dense<-2> : !i} : () -> !i
  %0 = "tf.StridedSlice"(%x, %four, %zero, %by_two) : (tensor<5xi32>, !i, !i, !i) -> tensor<?xi32>
  %1 = "tf.StridedSlice"(%x, %zero, %five, %by_one) : (tensor<5xi32>, !i, !i, !i) -> tensor<?xi32>
  return %0, %1 : tensor<?xi32>, tensor<?xi32>
}

// (9 - 1) / sqrt(3 + 1) * 3 + 1.
// NORMALIZE: dense<{{\[+}}13.0{{\]+}}>
!c = tensor<1xf32>
!pixel = tensor<1x1x1x1xf32>
func.func @normalize() -> !pixel {
  %x = "tf.Const"() {value = dense<9.0> : !pixel} : () -> !pixel
  %one = "tf.Const"() {value = dense<1.0> : !c} : () -> !c
  %three = "tf.Const"() {value = dense<3.0> : !c} : () -> !c
  %y:6 = "tf.FusedBatchNormV3"(%x, %three, %one, %one, %three) {epsilon = 1.0 : f32, is_training = false}
    : (!pixel, !c, !c, !c, !c) -> (!pixel, !c, !c, !c, !c, tensor<*xf32>)
  return %y#0 : !pixel
}

// A window of two, with a stride of two, over a row of five whose last element it never sees.
// FILTER: dense<{{\[+}}31.0{{[^0-9]+}}42.0{{\]+}}>
func.func @filter_gradient() -> tensor<1x2x1x1xf32> {
  %x = "tf.Const"() {value = dense<[[[[1.0], [2.0], [3.0], [4.0], [5.0]]]]> : tensor<1x1x5x1xf32>} : () -> tensor<1x1x5x1xf32>
  %filter = "tf.Const"() {value = dense<[1, 2, 1, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %back = "tf.Const"() {value = dense<[[[[1.0], [10.0]]]]> : tensor<1x1x2x1xf32>} : () -> tensor<1x1x2x1xf32>
  %0 = "tf.Conv2DBackpropFilter"(%x, %filter, %back) {strides = [1, 1, 2, 1], padding = "VALID"}
    : (tensor<1x1x5x1xf32>, tensor<4xi32>, tensor<1x1x2x1xf32>) -> tensor<1x2x1x1xf32>
  return %0 : tensor<1x2x1x1xf32>
}

// TensorFlow's constant folder may drop the sign.
func.func @zero() -> tensor<f32> {
  %0 = "tf.Const"() {value = dense<-0.0> : tensor<f32>} : () -> tensor<f32>
  return %0 : tensor<f32>
}

// The mean of integers is summed in 64 bits, and then truncated.
// MEAN: dense<110> : tensor<i8>
func.func @mean() -> tensor<i8> {
  %x = "tf.Const"() {value = dense<[100, 121]> : tensor<2xi8>} : () -> tensor<2xi8>
  %axis = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %0 = "tf.Mean"(%x, %axis) : (tensor<2xi8>, !i) -> tensor<i8>
  return %0 : tensor<i8>
}
