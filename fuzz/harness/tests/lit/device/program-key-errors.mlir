// RUN: not passfuzz opt %s --split-input-file --tf-embedding-program-key 2>&1 >/dev/null | FileCheck %s

// CHECK: is needed above the compile op
!t = tensor<i32>
!key = tensor<3x!tf_type.string>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%x: !t, %v: !var) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf_device.launch"() ({
    %s = "tf.SplitBatch"(%blank, %x) {mini_batch_splits = ""} : (!key, !t) -> !t
    tf_device.return %s : !t
  }) {device = "host"} : () -> !t
  %n = "tf.Neg"(%r) : (!t) -> !t
  "tf_device.launch"() ({
    %built:2 = "tf._TPUCompileMlir"() {metadata = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return
  }) {device = "host"} : () -> ()
  return
}

// -----

// CHECK: would pass an op that it conflicts with
!t = tensor<i32>
!key = tensor<3x!tf_type.string>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%x: !t, %v: !var) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf_device.launch"() ({
    %s = "tf.SplitBatch"(%blank, %x) {mini_batch_splits = ""} : (!key, !t) -> !t
    tf_device.return %s : !t
  }) {device = "host"} : () -> !t
  "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
  "tf_device.launch"() ({
    %built:2 = "tf._TPUCompileMlir"() {metadata = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return
  }) {device = "host"} : () -> ()
  return
}

// -----

// CHECK: it uses a value from below
!t = tensor<i32>
!key = tensor<3x!tf_type.string>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%x: !t, %v: !var) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf.SplitBatch"(%blank, %x) {mini_batch_splits = ""} : (!key, !t) -> !t
  "tf_device.launch"() ({
    %built:2 = "tf._TPUCompileMlir"(%r) {metadata = ""} : (!t) -> (tensor<!tf_type.string>, !key)
    tf_device.return
  }) {device = "host"} : () -> ()
  return
}

// -----

// CHECK: is not one that may move
!t = tensor<i32>
!key = tensor<3x!tf_type.string>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%x: !t, %v: !var) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf.SplitBatch"(%blank, %x) {mini_batch_in_csr = ""} : (!key, !t) -> !t
  "tf_device.launch"() ({
    %built:2 = "tf._TPUCompileMlir"() {metadata = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return
  }) {device = "host"} : () -> ()
  return
}

// -----

// CHECK: there is no compile op
!t = tensor<i32>
!key = tensor<3x!tf_type.string>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%x: !t, %v: !var) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf.SplitBatch"(%blank, %x) {mini_batch_splits = ""} : (!key, !t) -> !t
  return
}
