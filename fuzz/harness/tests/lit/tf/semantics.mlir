// RUN: passfuzz run %s --entry truth | FileCheck %s --check-prefix=TRUTH
// RUN: passfuzz run %s --entry variables --arg 'dense<[1, 2]>' --effects | FileCheck %s --check-prefix=VARIABLES
// RUN: exits 1 passfuzz run %s --entry unset 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: exits 1 passfuzz run %s --entry read_twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: exits 1 passfuzz run %s --entry misfit 2>&1 | FileCheck %s --check-prefix=MISFIT
// RUN: exits 3 passfuzz check %s %s --entry false_promise 2>&1 | FileCheck %s --check-prefix=PROMISE

!b = tensor<i1>
!t = tensor<2xi32>
!v = tensor<!tf_type.resource<tensor<2xi32>>>
!a = tensor<2x!tf_type.resource>

// TRUTH: dense<true>
// TRUTH-NEXT: dense<false>
// TRUTH-NEXT: dense<false>
func.func @truth() -> (!b, !b, !b) {
  %list = "tf.Const"() {value = dense<false> : tensor<1xi1>} : () -> tensor<1xi1>
  %zero = "tf.Const"() {value = dense<-0.0> : tensor<f32>} : () -> tensor<f32>
  %text = "tf.Const"() {value = dense<""> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  %0 = "tf.ToBool"(%list) : (tensor<1xi1>) -> !b
  %1 = "tf.ToBool"(%zero) : (tensor<f32>) -> !b
  %2 = "tf.ToBool"(%text) : (tensor<!tf_type.string>) -> !b
  return %0, %1, %2 : !b, !b, !b
}

// A read is a snapshot, and two handles of one name are one variable.
// VARIABLES: dense<[1, 2]>
// VARIABLES: variable /shared = dense<[2, 4]>
// VARIABLES: variable 0 = dense<[0, 0]>
func.func @variables(%v: !v) -> !t {
  %x = "tf.ReadVariableOp"(%v) : (!v) -> !t
  "tf.AssignSubVariableOp"(%v, %x) : (!v, !t) -> ()
  %first = "tf.VarHandleOp"() {shared_name = "shared"} : () -> !v
  %second = "tf.VarHandleOp"() {container = "", shared_name = "shared"} : () -> !v
  "tf.AssignVariableOp"(%first, %x) : (!v, !t) -> ()
  "tf.AssignAddVariableOp"(%second, %x) : (!v, !t) -> ()
  return %x : !t
}

// UNSET: the variable is not set
func.func @unset() -> !t {
  %v = "tf.MlirLocalVarOp"() : () -> !v
  %x = "tf.ReadVariableOp"(%v) : (!v) -> !t
  return %x : !t
}

// TWICE: slot 1 was cleared by an earlier read
func.func @read_twice() -> !t {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %two = "tf.AddV2"(%one, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %h, %f = "tf.TensorArrayV3"(%two) {dtype = i32, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (!a, tensor<f32>)
  %x = "tf.TensorArrayReadV3"(%h, %one, %f) : (!a, tensor<i32>, tensor<f32>) -> !t
  %y = "tf.TensorArrayReadV3"(%h, %one, %f) : (!a, tensor<i32>, tensor<f32>) -> !t
  return %y : !t
}

// MISFIT: a tensor<3xi32> is not a tensor<2xi32>
func.func @misfit() -> !t {
  %x = "tf.Const"() {value = dense<1> : tensor<3xi32>} : () -> tensor<?xi32>
  %y = "tf.Cast"(%x) : (tensor<?xi32>) -> !t
  return %y : !t
}

// PROMISE: the old program stopped: contested behaviour
func.func @false_promise(%v: !v, %index: tensor<i32>, %x: !t) {
  "tf.CaseRegion"(%index) ({
    "tf.AssignVariableOp"(%v, %x) : (!v, !t) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = true} : (tensor<i32>) -> ()
  return
}
