// RUN: passfuzz opt %s --xla-legalize-tf-communication | FileCheck %s
// RUN: passfuzz check %s --pipeline xla-legalize-tf-communication

!t = tensor<i32>

// CHECK-LABEL: func.func @exchange(%arg0: tensor<i32>) -> tensor<i32>
// CHECK-NEXT: %[[START:[0-9]+]] = mhlo.create_token
// CHECK-NEXT: "mhlo.send"(%arg0, %[[START]]) {{.*}}"out_dtoh_0"
// CHECK-NEXT: "mhlo.send"(%arg0, %[[START]]) {{.*}}"out_dtoh_1"
// CHECK-NEXT: %[[SENT:[0-9]+]] = mhlo.after_all
// CHECK-NEXT: "mhlo.recv"(%[[SENT]]) {{.*}}"in_htod_0"
// CHECK-NEXT: "mhlo.recv"(%[[SENT]]) {{.*}}"in_htod_1"
// CHECK: func.func private @exchange_0(%arg0: tensor<i32>, %arg1: !mhlo.token)
func.func @exchange(%x: !t) -> !t {
  %r:2 = "tf._XlaHostComputeMlir"(%x, %x) {send_key = "out", recv_key = "in"} : (!t, !t) -> (!t, !t)
  return %r#1 : !t
}

// CHECK-LABEL: @loop
// CHECK: mhlo.while{{.*}} : tensor<i32>, tensor<i32>, !mhlo.token
// CHECK: call @exchange_0
func.func @loop(%x: !t) -> !t {
  %zero = mhlo.constant dense<0> : !t
  %one = mhlo.constant dense<1> : !t
  %r:2 = mhlo.while(%i = %zero, %y = %x) : !t, !t
  cond {
    %go = mhlo.compare LE, %i, %one : (!t, !t) -> tensor<i1>
    mhlo.return %go : tensor<i1>
  } do {
    %answer = func.call @exchange(%y) : (!t) -> !t
    %next = mhlo.add %i, %one : !t
    mhlo.return %next, %answer : !t, !t
  }
  return %r#1 : !t
}
