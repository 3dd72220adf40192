// RUN: passfuzz opt --canonicalize %s | FileCheck %s
// RUN: passfuzz check %s --pipeline canonicalize

// CHECK-LABEL: @identities
// CHECK-NEXT: return %arg0 : i32
func.func @identities(%x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = arith.addi %zero, %x : i32
  %b = arith.divsi %a, %one : i32
  %c = arith.addi %b, %y : i32
  %d = arith.subi %c, %y : i32
  %e = arith.ori %d, %y : i32
  %f = arith.andi %e, %d : i32
  return %f : i32
}

// 100 + 20 fits in i8 and 100 + 90 does not.
// CHECK-LABEL: @merged_flags
// CHECK-DAG: [[FITS:%[0-9]+]] = arith.constant 120 : i8
// CHECK-DAG: [[WRAPS:%[0-9]+]] = arith.constant -66 : i8
// CHECK: arith.addi %arg0, [[FITS]] overflow<nsw> : i8
// CHECK: arith.addi %arg0, [[WRAPS]] : i8
func.func @merged_flags(%x: i8) -> (i8, i8) {
  %c100 = arith.constant 100 : i8
  %c20 = arith.constant 20 : i8
  %c90 = arith.constant 90 : i8
  %a = arith.addi %x, %c100 overflow<nsw> : i8
  %b = arith.addi %a, %c20 overflow<nsw> : i8
  %c = arith.addi %a, %c90 overflow<nsw> : i8
  return %b, %c : i8, i8
}

// CHECK-LABEL: @index_twins
// CHECK-NEXT: [[C:%[0-9]+]] = index.constant 7
// CHECK-NEXT: index.sub [[C]], %arg0
// CHECK-NEXT: return
func.func @index_twins(%x: index) -> index {
  %c10 = index.constant 10
  %c3 = index.constant 3
  %a = index.add %x, %c3
  %b = index.sub %c10, %a
  return %b : index
}

// CHECK-LABEL: @casts
// CHECK-NEXT: arith.extui %arg0 : i8 to i64
// CHECK-NEXT: arith.index_cast %arg1 : index to i16
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: return %0, %arg0, %2
func.func @casts(%x: i8, %n: index) -> (i64, i8, index) {
  %a = arith.extui %x : i8 to i32
  %b = arith.extsi %a : i32 to i64
  %c = arith.trunci %b : i64 to i8
  %short = arith.index_cast %n : index to i16
  %back = arith.index_cast %short : i16 to index
  return %b, %c, %back : i64, i8, index
}

// CHECK-LABEL: @differences
// CHECK: arith.cmpi eq, %arg0, %arg1
// CHECK: arith.cmpi slt, %1, %0
func.func @differences(%a: i32, %b: i32) -> (i1, i1) {
  %zero = arith.constant 0 : i32
  %gap = arith.subi %a, %b : i32
  %same = arith.cmpi eq, %zero, %gap : i32
  %below = arith.cmpi slt, %gap, %zero : i32
  return %same, %below : i1, i1
}

// CHECK-LABEL: @floats
// CHECK: [[SUM:%[0-9]+]] = arith.addf %arg0
// CHECK: [[MIN:%[0-9]+]] = arith.minnumf %arg0
// CHECK: return %arg0, [[SUM]], %arg0, [[MIN]]
func.func @floats(%x: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %a = arith.subf %x, %zero : f32
  %b = arith.addf %x, %zero : f32
  %c = arith.minimumf %x, %infinity : f32
  %d = arith.minnumf %x, %infinity : f32
  return %a, %b, %c, %d : f32, f32, f32, f32
}

// CHECK-LABEL: @folds
// CHECK-DAG: arith.constant 3.000000e+00 : f64
// CHECK-DAG: ub.poison : i8
// CHECK-NOT: arith
// CHECK: return
func.func @folds() -> (f64, i8) {
  %eleven = arith.constant 11.0 : f64
  %four = arith.constant 4.0 : f64
  %rest = arith.remf %eleven, %four : f64
  %eight = arith.constant 8 : i8
  %far = arith.shli %eight, %eight : i8
  %sum = arith.addi %far, %eight : i8
  return %rest, %sum : f64, i8
}

// CHECK-LABEL: @affine
// CHECK-NEXT: affine.min affine_map<(d0) -> (d0 + 1)>(%arg0)
// CHECK-NEXT: return
func.func @affine(%i: index, %unused: index) -> index {
  %four = arith.constant 4 : index
  %a = affine.apply affine_map<(d0, d1)[s0] -> (d0 * s0 + 5)>(%i, %unused)[%four]
  %b = affine.min affine_map<(d0) -> (d0 floordiv 4, d0 ceildiv 4)>(%a)
  return %b : index
}
