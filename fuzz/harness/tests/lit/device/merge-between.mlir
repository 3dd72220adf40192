// RUN: passfuzz opt %s --tf-merge-control-flow | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-merge-control-flow

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>

// CHECK-LABEL: @data_path
// CHECK: IfRegion
// CHECK: tf.Neg
// CHECK: IfRegion
func.func @data_path(%p: tensor<i1>, %x: !t, %y: !t) -> !t {
  %r = "tf_device.cluster"() ({
    %a = "tf.IfRegion"(%p) ({ "tf.Yield"(%x) : (!t) -> () }, { "tf.Yield"(%y) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
    %n = "tf.Neg"(%a) : (!t) -> !t
    %b = "tf.IfRegion"(%p) ({ "tf.Yield"(%n) : (!t) -> () }, { "tf.Yield"(%y) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
    tf_device.return %b : !t
  }) : () -> !t
  return %r : !t
}

// CHECK-LABEL: @conflict_path
// CHECK: IfRegion
// CHECK: tf.ReadVariableOp
// CHECK: IfRegion
func.func @conflict_path(%p: tensor<i1>, %x: !t, %y: !t, %v: !var) -> !t {
  %r = "tf_device.cluster"() ({
    "tf.IfRegion"(%p) ({
      "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    %seen = "tf.ReadVariableOp"(%v) : (!var) -> !t
    "tf.IfRegion"(%p) ({
      "tf.AssignVariableOp"(%v, %y) : (!var, !t) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    tf_device.return %seen : !t
  }) : () -> !t
  return %r : !t
}

// The read of %w stays above, and that of %v moves below.
// CHECK-LABEL: @two_variables
// CHECK: "tf.ReadVariableOp"(%arg3)
// CHECK-NEXT: is_stateless = false
// CHECK-NEXT: "tf.AssignVariableOp"(%arg2, %arg1)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg3, %arg1)
// CHECK: "tf.ReadVariableOp"(%arg2)
func.func @two_variables(%p: tensor<i1>, %x: !t, %v: !var, %w: !var) -> (!t, !t) {
  %r:2 = "tf_device.cluster"() ({
    "tf.IfRegion"(%p) ({
      "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    %a = "tf.ReadVariableOp"(%v) : (!var) -> !t
    %b = "tf.ReadVariableOp"(%w) : (!var) -> !t
    "tf.IfRegion"(%p) ({
      "tf.AssignVariableOp"(%w, %x) : (!var, !t) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    tf_device.return %a, %b : !t, !t
  }) : () -> (!t, !t)
  return %r#0, %r#1 : !t, !t
}

// CHECK-LABEL: @outside_a_cluster
// CHECK: IfRegion
// CHECK: IfRegion
func.func @outside_a_cluster(%p: tensor<i1>, %x: !t, %y: !t) -> !t {
  %a = "tf.IfRegion"(%p) ({ "tf.Yield"(%x) : (!t) -> () }, { "tf.Yield"(%y) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
  %b = "tf.IfRegion"(%p) ({ "tf.Yield"(%y) : (!t) -> () }, { "tf.Yield"(%a) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
  return %b : !t
}
