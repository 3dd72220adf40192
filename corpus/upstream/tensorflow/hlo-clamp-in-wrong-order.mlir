// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-legalize-hlo on stablehlo.clamp
// tensorflow: stablehlo-legalize-to-hlo,tf-legalize-hlo
// entry: @main
// argument: dense<2> : tensor<i32>
// argument: dense<1> : tensor<i32>
// argument: dense<0> : tensor<i32>
// expected: dense<0> : tensor<i32>
// actual: dense<2> : tensor<i32>
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,tf-legalize-hlo'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: StableHLO defines clamp as the minimum of the upper bound and a maximum. It
//   becomes the maximum of the lower bound and a minimum, which differs where the bounds cross.
// Confirmed: By confirm_findings.py: StableHLO's reference interpreter gives 0 before, and
//   TensorFlow's kernels give 2 after.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<i32> {
    %0 = stablehlo.clamp %arg0, %arg1, %arg2 : tensor<i32>
    return %0 : tensor<i32>
  }
}
