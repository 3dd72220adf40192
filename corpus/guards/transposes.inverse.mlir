// passfuzz finding, format 1
// kind: new-undefined
// blame: transposes.cancel
// pipeline: tf-layout-optimization
// disabled-guard: transposes.inverse
// entry: @main
// argument: dense<0.000000e+00> : tensor<1x1x1x1xf32>
// argument: dense<0.000000e+00> : tensor<2x1x1x2xf32>
// argument: dense<0.000000e+00> : tensor<1x1x1x2xf32>
// expected: dense<[[[[0.0, 0.0]]]]> : tensor<1x1x1x2xf32>
// actual: error in tf.Cast: a tensor<1x1x1x2xf32> is not a tensor<1x1x2x1xf32>
// RUN: passfuzz replay %s --disable-guard transposes.inverse
module attributes {tf.devices = {"/job:localhost/replica:0/task:0/device:GPU:0" = #tf_type.gpu_device_metadata<cc_major = 6, cc_minor = 0>}} {
  func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<2x1x1x2xf32>, %arg2: tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32> {
    %0 = "tf.Conv2D"(%arg0, %arg2) <{data_format = "NCHW", explicit_paddings = [0, 0, 0, 0, 0, 0, 0, 0], padding = "EXPLICIT", strides = [1, 1, 1, 1]}> : (tensor<1x1x1x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x1x1xf32>
    %1 = "tf.Conv2D"(%0, %arg1) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<1x2x1x1xf32>, tensor<2x1x1x2xf32>) -> tensor<1x1x1x2xf32>
    return %1 : tensor<1x1x1x2xf32>
  }
}
