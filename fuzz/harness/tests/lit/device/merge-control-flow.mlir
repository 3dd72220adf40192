// RUN: passfuzz opt %s --tf-merge-control-flow | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-merge-control-flow
// RUN: passfuzz check %s %s.tensorflow

// CHECK: %[[IF:[0-9]+]]:2 = "tf.IfRegion"(%arg0)
// CHECK-NEXT: %[[NEG:[0-9]+]] = "tf.Neg"(%arg1)
// CHECK-NEXT: "tf.Mul"(%[[NEG]], %arg1)
// CHECK: "tf.AddV2"(%arg1, %arg1)
// CHECK-NOT: IfRegion
// CHECK: "tf.Abs"(%[[IF]]#0)
func.func @main(%p: tensor<i1>, %x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %r:2 = "tf_device.cluster"() ({
    %a = "tf.IfRegion"(%p) ({
      %n = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
      "tf.Yield"(%n) : (tensor<i32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<i32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<i32>
    %mid = "tf.Abs"(%a) : (tensor<i32>) -> tensor<i32>
    %b = "tf.IfRegion"(%p) ({
      %m = "tf.Mul"(%a, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      "tf.Yield"(%m) : (tensor<i32>) -> ()
    }, {
      %s = "tf.AddV2"(%a, %a) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      "tf.Yield"(%s) : (tensor<i32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<i32>
    tf_device.return %mid, %b : tensor<i32>, tensor<i32>
  }) : () -> (tensor<i32>, tensor<i32>)
  func.return %r#0, %r#1 : tensor<i32>, tensor<i32>
}
