// RUN: passfuzz opt %s --tf-embedding-program-key | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-embedding-program-key
// RUN: passfuzz opt %s --tf-embedding-program-key -o %t
// RUN: passfuzz check %s %t --contract program-key
// RUN: exits 1 passfuzz check %s %t

// Just outside the contract: the placeholder, the status in place of the key, and another operand.
// RUN: exits 1 passfuzz check %s %s --contract program-key
// RUN: sed -E '/SplitBatch/ { s/#1,/#0,/; s/3x!/!/ }' %t > status && exits 1 passfuzz check %s status --contract program-key | FileCheck %s --check-prefix STATUS
// RUN: sed -E '/SplitBatch/ s/, %[0-9]+\)/, %arg0)/' %t > operand && exits 1 passfuzz check %s operand --contract program-key
// STATUS: the program key as the first operand of tf.SplitBatch

// CHECK: %[[FIRST:[0-9]+]] = "tf_device.launch"
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: tf_device.return
// CHECK: %[[BUILT:[0-9]+]]:2 = "tf_device.launch"
// CHECK: %[[SPLIT:[0-9]+]] = "tf_device.launch"() <{device = "/device:CPU:0"}>
// CHECK-NEXT: "tf.SplitBatch"(%[[BUILT]]#1, %[[FIRST]])
// CHECK: return %[[FIRST]], %[[SPLIT]]
func.func @main(%x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %blank = "tf.Const"() {value = dense<""> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %pre:2 = "tf_device.launch"() ({
    %n = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
    %s = "tf.SplitBatch"(%blank, %n) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>, tensor<i32>) -> tensor<i32>
    tf_device.return %n, %s : tensor<i32>, tensor<i32>
  }) {device = "/device:CPU:0"} : () -> (tensor<i32>, tensor<i32>)
  %built:2 = "tf_device.launch"() ({
    %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    tf_device.return %status, %key : tensor<!tf_type.string>, tensor<3x!tf_type.string>
  }) {device = "/device:CPU:0"} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
  func.return %pre#0, %pre#1 : tensor<i32>, tensor<i32>
}
