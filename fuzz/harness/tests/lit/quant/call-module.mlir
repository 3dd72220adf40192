// RUN: passfuzz opt %s --tf-xla-call-module-op-to-stablehlo-pass | FileCheck %s
// RUN: passfuzz check %s --entry main --pipeline tf-xla-call-module-op-to-stablehlo-pass

// CHECK-LABEL: @main
// CHECK-NEXT: "tf.Const"{{.*}}dense<0> : tensor<i32>
// CHECK-NEXT: "tf.Cast"(%arg0){{.*}} -> tensor<2xf32>
// CHECK-NEXT: call @XlaCallModule_main_1(
// CHECK-NEXT: "tf.Cast"{{.*}} -> tensor<*xf32>
func.func @main(%x: tensor<?xf32>) -> tensor<*xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<*>], platforms = ["CPU", "TPU"], version = 9,
      module = "!t = tensor<2xf32> func.func @main(%p: tensor<i32>, %x: !t) -> !t { %y = call @twice(%x) : (!t) -> !t return %y : !t } func.func @twice(%x: !t) -> !t { %s = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = \"\"} : (!t) -> !t %y = stablehlo.add %s, %s : !t return %y : !t }"}
      : (tensor<?xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// The first payload cannot be read, and the second has no public main.
// CHECK-LABEL: @XlaCallModule_main_0
// CHECK-NEXT: tf.XlaCallModule
// CHECK-NEXT: tf.XlaCallModule
func.func @XlaCallModule_main_0() {
  "tf.XlaCallModule"() {Sout = [], version = 9, module = "ML\EFR"} : () -> ()
  "tf.XlaCallModule"() {Sout = [], version = 9, module = "func.func private @main() { return }"} : () -> ()
  return
}

// CHECK: func.func private @XlaCallModule_main_1(
// CHECK-NEXT: call @XlaCallModule_twice_0(
// CHECK: func.func private @XlaCallModule_twice_0(
// CHECK-NEXT: stablehlo.add %arg0, %arg0
