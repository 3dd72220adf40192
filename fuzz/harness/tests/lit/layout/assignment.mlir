// RUN: passfuzz opt %s '--pass-pipeline=tf-layout-assignment{force-data-format=NCHW}' | FileCheck %s
// RUN: passfuzz check %s --pipeline 'tf-layout-assignment{force-data-format=NCHW}'
// RUN: passfuzz check %s --pipeline 'tf-layout-optimization{force-data-format=NCHW}'
// RUN: passfuzz opt %s --tf-layout-assignment | FileCheck %s --check-prefix=DEVICES

!images = tensor<1x4x6x2xf32>

module attributes {tf.devices = {"/device:GPU:0" = #tf_type.gpu_device_metadata<cc_major = 7, cc_minor = 0>}} {

// CHECK-LABEL: @pool
// CHECK-NEXT: dense<[0, 3, 1, 2]>
// CHECK-NEXT: "tf.Transpose"{{.*}} -> tensor<1x2x4x6xf32>
// CHECK-NEXT: data_format = "NCHW", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 2], ksize = [1, 1, 2, 3], padding = "EXPLICIT", strides = [1, 1, 1, 2]{{.*}} -> tensor<1x2x4x3xf32>
// CHECK-NEXT: dense<[0, 2, 3, 1]>
// CHECK-NEXT: "tf.Transpose"{{.*}} -> tensor<1x4x3x2xf32>
// DEVICES-LABEL: @pool
// DEVICES: "NCHW"
func.func @pool(%x: !images) -> tensor<1x4x3x2xf32> {
  %y = "tf.MaxPool"(%x) {ksize = [1, 2, 3, 1], strides = [1, 1, 2, 1], padding = "EXPLICIT", explicit_paddings = [0, 0, 1, 0, 0, 2, 0, 0]} : (!images) -> tensor<1x4x3x2xf32>
  return %y : tensor<1x4x3x2xf32>
}

// CHECK-LABEL: @gradients
// CHECK: "tf.DataFormatVecPermute"
// CHECK-NEXT: "tf.Conv2DBackpropInput"{{.*}}"NCHW"
// CHECK: "tf.Conv2DBackpropFilter"{{.*}}"NCHW"
// CHECK-NEXT: return
func.func @gradients(%x: !images, %w: tensor<1x1x2x2xf32>) -> (!images, tensor<1x1x2x2xf32>) {
  %input = "tf.Const"() {value = dense<[1, 4, 6, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %filter = "tf.Const"() {value = dense<[1, 1, 2, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %dx = "tf.Conv2DBackpropInput"(%input, %w, %x) {strides = [1, 1, 1, 1], padding = "SAME"} : (tensor<4xi32>, tensor<1x1x2x2xf32>, !images) -> !images
  %dw = "tf.Conv2DBackpropFilter"(%x, %filter, %x) {strides = [1, 1, 1, 1], padding = "SAME"} : (!images, tensor<4xi32>, !images) -> tensor<1x1x2x2xf32>
  return %dx, %dw : !images, tensor<1x1x2x2xf32>
}

// A 1x1 convolution is a matrix product, which a GPU runs best in NHWC.
// DEVICES-LABEL: @product
// DEVICES-NEXT: "tf.Conv2D"(%arg0, %arg1)
func.func @product(%x: !images, %w: tensor<1x1x2x2xf32>) -> !images {
  %y = "tf.Conv2D"(%x, %w) {strides = [1, 1, 1, 1], padding = "SAME"} : (!images, tensor<1x1x2x2xf32>) -> !images
  return %y : !images
}

// CHECK-LABEL: @not_images
// CHECK-NOT: tf.Transpose
func.func @not_images(%x: tensor<3x2xf32>, %y: tensor<*xf32>, %b: tensor<2xf32>) -> (tensor<3x2xf32>, tensor<*xf32>) {
  %0 = "tf.BiasAdd"(%x, %b) : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %1 = "tf.BiasAdd"(%y, %b) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %0, %1 : tensor<3x2xf32>, tensor<*xf32>
}

}
