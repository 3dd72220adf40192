// RUN: not passfuzz opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: cannot broadcast its operands
func.func @main(%x: tensor<2xi32>, %y: tensor<3xi32>) {
  %0 = "tf.AddV2"(%x, %y) : (tensor<2xi32>, tensor<3xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK: refers to @nowhere, which is not a function
func.func @main(%x: tensor<i32>) {
  %0 = "tf.While"(%x) {cond = @nowhere, body = @main, is_stateless = true} : (tensor<i32>) -> tensor<i32>
  return
}

// -----

// CHECK: needs (tensor<i32>) as the yielded values, but got ()
func.func @main(%x: tensor<i32>) {
  %0 = "tf.CaseRegion"(%x) ({ "tf.Yield"() : () -> () }) {is_stateless = true} : (tensor<i32>) -> tensor<i32>
  return
}

// -----

// CHECK: needs a condition that yields a tensor of i1
func.func @main() {
  "tfl.while"() ({ "tfl.yield"() : () -> () }, { "tfl.yield"() : () -> () }) : () -> ()
  return
}

// -----

// CHECK: needs 1 indices
func.func @main(%x: tensor<2xi32>) {
  %0 = tensor.extract %x[] : tensor<2xi32>
  return
}
