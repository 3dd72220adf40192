// RUN: passfuzz opt %s --tf-merge-control-flow | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-merge-control-flow

// Either pair can be merged, but not both.
// CHECK: "tf.IfRegion"(%arg1)
// CHECK: :2 = "tf.IfRegion"(%arg0)
// CHECK: "tf.IfRegion"(%arg1)
// CHECK-NOT: IfRegion
!t = tensor<i32>
func.func @main(%p: tensor<i1>, %q: tensor<i1>, %x: !t, %y: !t) -> (!t, !t) {
  %r:2 = "tf_device.cluster"() ({
    %a = "tf.IfRegion"(%p) ({ "tf.Yield"(%x) : (!t) -> () }, { "tf.Yield"(%y) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
    %b = "tf.IfRegion"(%q) ({ "tf.Yield"(%y) : (!t) -> () }, { "tf.Yield"(%x) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
    %c = "tf.IfRegion"(%p) ({ "tf.Yield"(%b) : (!t) -> () }, { "tf.Yield"(%x) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
    %d = "tf.IfRegion"(%q) ({ "tf.Yield"(%a) : (!t) -> () }, { "tf.Yield"(%y) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
    tf_device.return %c, %d : !t, !t
  }) : () -> (!t, !t)
  func.return %r#0, %r#1 : !t, !t
}
