// RUN: passfuzz opt --symbol-dce %s | FileCheck %s
// RUN: passfuzz check %s --pipeline symbol-dce

// CHECK-NOT: @ping
// CHECK-NOT: @pong
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// CHECK: func.func private @pointed_at
func.func private @pointed_at(i32) -> i32

// CHECK: func.func @main
func.func @main(%x: i32) -> i32 {
  %f = func.constant @pointed_at : (i32) -> i32
  %r = func.call_indirect %f(%x) : (i32) -> i32
  return %r : i32
}
