// passfuzz finding, format 1
// kind: dominance
// blame: quant-prepare-quantize: operand #N does not dominate this use
// tensorflow: func.func(quant-prepare-quantize)
// expected: valid IR
// actual: operand #N does not dominate this use
// RUN: passfuzz replay %s --tensorflow 'func.func(quant-prepare-quantize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The casts that quantize a float argument which is not the first are put below
//   the op that uses them.
// Confirmed: TensorFlow accepts the input, and its own verifier rejects the output.
// Status: No public report found.
module {
  func.func @other(%arg0: tensor<i1>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
    %0 = "tf.Neg"(%arg1) : (tensor<1xf32>) -> tensor<1xf32>
    return %0 : tensor<1xf32>
  }
}
