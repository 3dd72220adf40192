// RUN: passfuzz opt --topological-sort %s | FileCheck %s

// CHECK: name("x")
// CHECK-NEXT: name("flip")
// CHECK-NEXT: name("sum")
tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
  %s, %cs = AddV2(%n, %x) name("sum") {T = i32} : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
  %n, %cn = Neg(%x) name("flip") {T = i32} : (tensor<i32>) -> (tensor<i32>)
  %x, %cx = Const name("x") {dtype = i32, value = dense<9> : tensor<i32>} : () -> (tensor<i32>)
}
