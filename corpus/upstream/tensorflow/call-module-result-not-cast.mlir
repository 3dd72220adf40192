// passfuzz finding, format 1
// kind: invalid-ir
// blame: tf-xla-call-module-op-to-stablehlo-pass: type of return operand N ('T') doesn't match function result type ('T')
// tensorflow: tf-xla-call-module-op-to-stablehlo-pass
// expected: valid IR
// actual: type of return operand N ('T') doesn't match function result type ('T')
// RUN: passfuzz replay %s --tensorflow tf-xla-call-module-op-to-stablehlo-pass
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The op becomes a call with the static result types of its module. They are not
//   cast to the op's own, which may be less precise.
// Confirmed: TensorFlow accepts the input, and its own verifier rejects the output.
// Status: We have not searched for a report.
module {
  func.func @main(%arg0: tensor<2x2xf32>) -> tensor<?x2xf32> {
    %0:2 = "tf.XlaCallModule"(%arg0) <{Sout = [#tf_type.shape<?x2>, #tf_type.shape<?>], module = "module {\0A  func.func @main(%arg0: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<4xf32>) {\0A    %0 = stablehlo.reverse %arg0, dims = [0, 1] : tensor<2x2xf32>\0A    %1 = stablehlo.round_nearest_even %arg0 : tensor<2x2xf32>\0A    %2 = stablehlo.reverse %1, dims = [1] : tensor<2x2xf32>\0A    %3 = stablehlo.reshape %2 : (tensor<2x2xf32>) -> tensor<4xf32>\0A    return %0, %3 : tensor<2x2xf32>, tensor<4xf32>\0A  }\0A}\0A", version = 0 : i64}> : (tensor<2x2xf32>) -> (tensor<?x2xf32>, tensor<?xf32>)
    return %0#0 : tensor<?x2xf32>
  }
}
