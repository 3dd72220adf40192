// RUN: passfuzz opt %s --quant-remove-redundant-stats | FileCheck %s
// RUN: passfuzz check %s --pipeline quant-remove-redundant-stats
// RUN: passfuzz opt %s --quant-prepare-quantize | FileCheck %s --check-prefix=PREPARE
// RUN: passfuzz check %s --pipeline quant-prepare-quantize

!t = tensor<2xf32>
#narrow = dense<[-1.0, 3.0]> : tensor<2xf32>
#wide = dense<[-8.0, 8.0]> : tensor<2xf32>

// CHECK-LABEL: @forward
// CHECK-NEXT: stats{{.*}}-1.0
// CHECK-NEXT: tf.Identity
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: stats{{.*}}-8.0
// PREPARE-LABEL: @forward
// PREPARE-NEXT: qcast{{.*}}0.01568627450980392{{1?}}:-64
// PREPARE-NEXT: dcast
// PREPARE-NEXT: tf.Identity
// PREPARE-NEXT: qcast{{.*}}:-64
// PREPARE-NEXT: dcast
// PREPARE-NEXT: tf.Neg
// PREPARE-NEXT: qcast{{.*}}:-1>
func.func @forward(%x: !t) -> !t {
  %a = "quantization.stats"(%x) {layerStats = #narrow} : (!t) -> !t
  %i = "tf.Identity"(%a) : (!t) -> !t
  %b = "quantization.stats"(%i) {layerStats = #wide} : (!t) -> !t
  %n = "tf.Neg"(%b) : (!t) -> !t
  %c = "quantization.stats"(%n) {layerStats = #wide} : (!t) -> !t
  return %c : !t
}

// CHECK-LABEL: @the_result_of_a_concatenation_wins
// CHECK-NEXT: tf.Const
// CHECK-NEXT: tf.Identity
// CHECK-NEXT: tf.ConcatV2
// CHECK-NEXT: stats{{.*}}-8.0
func.func @the_result_of_a_concatenation_wins(%x: !t, %y: !t) -> tensor<4xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "quantization.stats"(%x) {layerStats = #narrow} : (!t) -> !t
  %i = "tf.Identity"(%a) : (!t) -> !t
  %b = "quantization.stats"(%i) {layerStats = #narrow} : (!t) -> !t
  %c = "quantization.stats"(%y) {layerStats = #narrow} : (!t) -> !t
  %j = "tf.ConcatV2"(%b, %c, %axis) : (!t, !t, tensor<i32>) -> tensor<4xf32>
  %d = "quantization.stats"(%j) {layerStats = #wide} : (tensor<4xf32>) -> tensor<4xf32>
  return %d : tensor<4xf32>
}

// CHECK-LABEL: @a_second_user_turns_it_around
// CHECK-NEXT: tf.Identity
// CHECK-NEXT: stats{{.*}}-8.0
func.func @a_second_user_turns_it_around(%x: !t) -> (!t, !t) {
  %a = "quantization.stats"(%x) {layerStats = #narrow} : (!t) -> !t
  %i = "tf.Identity"(%a) : (!t) -> !t
  %b = "quantization.stats"(%i) {layerStats = #wide} : (!t) -> !t
  return %i, %b : !t, !t
}

// CHECK-LABEL: @ranges_of_their_own
// CHECK-NEXT: tfl.logistic
// CHECK-NEXT: "quantization.qcast"(%arg0)
// CHECK-NEXT: return
func.func @ranges_of_their_own(%x: !t) -> (!t, tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %s = "tfl.logistic"(%x) : (!t) -> !t
  %a = "quantization.stats"(%s) {layerStats = #wide} : (!t) -> !t
  %b = "quantization.stats"(%x) {layerStats = #wide} : (!t) -> !t
  %q = "quantization.qcast"(%b) : (!t) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return %a, %q : !t, tensor<2x!quant.uniform<i8:f32, 0.5>>
}
