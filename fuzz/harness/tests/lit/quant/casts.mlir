// RUN: passfuzz opt %s --canonicalize | FileCheck %s --check-prefixes=CHECK,EXACT
// RUN: passfuzz opt %s --canonicalize --quant-fold-lossy-casts | FileCheck %s --check-prefixes=CHECK,LOSSY

!q = !quant.uniform<i8:f32, 0.5>
!other = !quant.uniform<i8:f32, 0.25>

// CHECK-LABEL: @round_trips
// CHECK-NEXT: return %arg0, %arg0
func.func @round_trips(%q: !q) -> (!q, !q) {
  %raw = quant.scast %q : !q to i8
  %a = quant.scast %raw : i8 to !q
  %x = quant.dcast %q : !q to f32
  %b = quant.qcast %x : f32 to !q
  return %a, %b : !q, !q
}

// CHECK-LABEL: @other_scale
// CHECK-NEXT: quant.scast
// CHECK-NEXT: quant.scast
// CHECK-NEXT: quant.dcast
// CHECK-NEXT: quant.qcast
func.func @other_scale(%q: !q) -> (!other, !other) {
  %raw = quant.scast %q : !q to i8
  %a = quant.scast %raw : i8 to !other
  %x = quant.dcast %q : !q to f32
  %b = quant.qcast %x : f32 to !other
  return %a, %b : !other, !other
}

// CHECK-LABEL: @rounding
// EXACT-NEXT: quant.qcast
// EXACT-NEXT: quant.dcast
// LOSSY-NEXT: return %arg0
func.func @rounding(%x: f32) -> f32 {
  %q = quant.qcast %x : f32 to !q
  %y = quant.dcast %q : !q to f32
  return %y : f32
}

// CHECK-LABEL: @copies_fold_only_scast
// CHECK-NEXT: "quantization.dcast"(%arg0)
// CHECK-NEXT: "quantization.qcast"
func.func @copies_fold_only_scast(%q: !q) -> !q {
  %raw = "quantization.scast"(%q) : (!q) -> i8
  %a = "quantization.scast"(%raw) : (i8) -> !q
  %x = "quantization.dcast"(%a) : (!q) -> f32
  %b = "quantization.qcast"(%x) : (f32) -> !q
  return %b : !q
}
