// RUN: not passfuzz opt %s --split-input-file --xla-legalize-tf-communication 2>&1 >/dev/null | FileCheck %s
// RUN: exits 1 passfuzz check %s %s.tensorflow | FileCheck %s --check-prefix THEIRS

// CHECK: in a loop condition, which cannot return a token
// THEIRS: race
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %r = stablehlo.while(%i = %x) : tensor<i32>
  cond {
    "tf.XlaSendToHost"(%i) {key = "c"} : (tensor<i32>) -> ()
    %go = stablehlo.compare LT, %i, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    "tf.XlaSendToHost"(%i) {key = "b"} : (tensor<i32>) -> ()
    stablehlo.return %i : tensor<i32>
  }
  func.return %r : tensor<i32>
}
