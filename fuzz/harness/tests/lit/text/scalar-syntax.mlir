// RUN: passfuzz opt %s | FileCheck %s
// RUN: passfuzz opt %s --mlir-print-op-generic | passfuzz opt | FileCheck %s

// CHECK: func.func private @callee(i32 {a.b}) -> (i32 {a.c = 1 : i64}) attributes {no_inline}
func.func private @callee(i32 {a.b}) -> (i32 {a.c = 1}) attributes {no_inline}

#map = affine_map<(d0)[s0] -> (d0 * 2 + s0 floordiv 3 - 4)>

// CHECK-LABEL: func.func @every_form
func.func @every_form(%a: i32, %f: f32, %c: i1, %i: index) -> i32 {
  // CHECK-NEXT: arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
  %0 = arith.addi %a, %a overflow<nuw,nsw> : i32
  // CHECK-NEXT: arith.divsi %arg0, %arg0 exact : i32
  %1 = arith.divsi %a, %a exact : i32
  // CHECK-NEXT: arith.truncf %arg1 downward fastmath<fast> : f32 to f16
  %2 = arith.truncf %f downward fastmath<fast> : f32 to f16
  // CHECK-NEXT: arith.cmpf olt, %arg1, %arg1 : f32
  %3 = arith.cmpf olt, %f, %f fastmath<none> : f32
  // CHECK-NEXT: index.cmp ult(%arg3, %arg3)
  %4 = index.cmp ult(%i, %i)
  // CHECK-NEXT: ub.poison : i32
  %6 = "ub.poison"() <{value = #ub.poison}> : () -> i32
  // CHECK-NEXT: affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0 floordiv 3 - 4)>(%arg3)[%arg3]
  %7 = affine.apply #map(%i)[%i] loc("f.py":1:2)
  // CHECK-NEXT: scf.for unsigned %arg4 = %arg0 to %arg0 step %arg0 iter_args(%arg5 = %arg0) -> (i32) : i32 {
  %9 = scf.for unsigned %x = %a to %a step %a iter_args(%y = %a) -> i32 : i32 { scf.yield %y : i32 }
  // CHECK: scf.execute_region -> i32 no_inline {
  %10 = scf.execute_region -> i32 no_inline { scf.yield %a : i32 }
  // CHECK: case 1 {
  scf.index_switch %i case 1 { scf.yield } default { }
  // CHECK: %[[F:.*]] = constant @callee : (i32) -> i32
  %fn = func.constant @callee : (i32) -> i32
  // CHECK-NEXT: call_indirect %[[F]](%arg0) : (i32) -> i32
  %11 = func.call_indirect %fn(%a) : (i32) -> i32
  // CHECK-NEXT: cf.cond_br %arg2 weights([1, 2]), ^bb1(%arg0 : i32), ^bb2
  cf.cond_br %c weights([1,2]), ^a(%a : i32), ^b
^a(%z: i32):
  // CHECK: -2: ^bb2
  cf.switch %a : i32, [default: ^b, 1: ^a(%z: i32), 4294967294: ^b]
^b:
  ub.unreachable
}
