// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on tf.Mean
// tensorflow: xla-legalize-tf,func.func(canonicalize)
// entry: @main
// argument: dense<2000000000> : tensor<2xi32>
// expected: dense<2000000000> : tensor<i32>
// actual: dense<-147483648> : tensor<i32>
// RUN: passfuzz replay %s --tensorflow 'xla-legalize-tf,func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: TensorFlow's kernel for the mean of i32 sums in 64 bits. The MHLO for it sums in
//   32, and wraps.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give 2000000000 before, and StableHLO's
//   reference interpreter gives -147483648 after.
// Status: Known: tensorflow/tensorflow#125978.
module {
  func.func @main(%arg0: tensor<2xi32>) -> tensor<i32> {
    %0 = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tf.Mean"(%arg0, %0) <{keep_dims = false}> : (tensor<2xi32>, tensor<1xi32>) -> tensor<i32>
    return %1 : tensor<i32>
  }
}
