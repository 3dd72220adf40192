// RUN: passfuzz opt --arith-expand %s | FileCheck %s
// RUN: passfuzz check %s --pipeline arith-expand

// CHECK-LABEL: @divisions
// CHECK-NOT: ceildiv
// CHECK-NOT: floordiv
// CHECK: return
func.func @divisions(%a: i8, %b: i8) -> (i8, i8, i8) {
  %up = arith.ceildivsi %a, %b : i8
  %down = arith.floordivsi %a, %b : i8
  %unsigned = arith.ceildivui %a, %b : i8
  return %up, %down, %unsigned : i8, i8, i8
}

// CHECK-LABEL: @extremes
// CHECK-NEXT: arith.cmpi ult
// CHECK-NEXT: arith.select
// CHECK-NEXT: arith.cmpf ugt
// CHECK: arith.cmpf uno
// CHECK: arith.cmpf oeq
// CHECK: arith.cmpf ult
// CHECK-NEXT: arith.select
// CHECK-NEXT: return
func.func @extremes(%a: i8, %b: i8, %x: f32, %y: f32) -> (i8, f32, f32) {
  %least = arith.minui %a, %b : i8
  %strict = arith.maximumf %x, %y : f32
  %fast = arith.minimumf %x, %y fastmath<nnan,nsz> : f32
  return %least, %strict, %fast : i8, f32, f32
}
