// RUN: passfuzz opt %s --xla-legalize-tf-communication | FileCheck %s
// RUN: passfuzz check %s --pipeline xla-legalize-tf-communication
// RUN: passfuzz check %s %s.tensorflow

// CHECK: %[[START:[0-9]+]] = mhlo.create_token
// CHECK-NEXT: %[[CALLED:[0-9]+]] = call @report(%arg1, %[[START]])
// CHECK-NEXT: %[[IF:[0-9]+]]:2 = "mhlo.if"
// CHECK-NEXT: %[[SENT:[0-9]+]] = "mhlo.send"(%arg1, %[[CALLED]]) {{.*}}handle = 1, type = 2{{.*}}"ask_dtoh_0"
// CHECK-NEXT: "mhlo.recv"(%[[SENT]]) {{.*}}handle = 2, type = 3{{.*}}"answer_htod_0"
// CHECK: mhlo.return %arg1, %[[CALLED]]
// CHECK: "mhlo.recv"(%[[IF]]#1) {{.*}}"offset_htod_0"
// CHECK: @report(%arg0: tensor<2xf32>, %arg1: !mhlo.token) -> !mhlo.token
func.func @main(%p: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  func.call @report(%x) : (tensor<2xf32>) -> ()
  %y = "mhlo.if"(%p) ({
    %h = "tf._XlaHostComputeMlir"(%x) {send_key = "ask", recv_key = "answer", host_mlir_module = ""} : (tensor<2xf32>) -> tensor<2xf32>
    "mhlo.return"(%h) : (tensor<2xf32>) -> ()
  }, {
    "mhlo.return"(%x) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  %z = "tf.XlaRecvFromHost"() {key = "offset", shape = #tf_type.shape<2>} : () -> tensor<2xf32>
  %s = mhlo.add %y, %z : tensor<2xf32>
  func.return %s : tensor<2xf32>
}
func.func private @report(%x: tensor<2xf32>) {
  "tf.XlaSendToHost"(%x) {key = "log"} : (tensor<2xf32>) -> ()
  func.return
}
