// passfuzz finding, format 1
// kind: wrong-result
// blame: canonicalize on tf.Greater, tf.LogicalNot
// tensorflow: func.func(canonicalize)
// entry: @main
// argument: dense<0.000000e+00> : tensor<1xf32>
// argument: dense<0x7FC00000> : tensor<1xf32>
// expected: dense<[true]> : tensor<1xi1>
// actual: dense<[false]> : tensor<1xi1>
// RUN: passfuzz replay %s --tensorflow 'func.func(canonicalize)'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: `not (a > b)` becomes `a <= b`, but with a NaN both comparisons are false. `not
//   (a < b)` goes the same way.
// Confirmed: By confirm_findings.py: TensorFlow's kernels give true before and false after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>) -> tensor<1xi1> {
    %0 = "tf.Greater"(%arg1, %arg0) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
    %1 = "tf.LogicalNot"(%0) : (tensor<1xi1>) -> tensor<1xi1>
    return %1 : tensor<1xi1>
  }
}
