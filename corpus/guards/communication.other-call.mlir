// passfuzz finding, format 1
// kind: race
// blame: communication.lower
// pipeline: xla-legalize-tf-communication
// disabled-guard: communication.other-call
// entry: @main
// argument: dense<false> : tensor<1x1x1x1xi1>
// expected: key10_dtoh_0(dense<[[[[false]]]]> : tensor<1x1x1x1xi1>), key12_dtoh_0(dense<> : tensor<1x0x0xui32>)
// actual: race in mhlo.send: no token orders it after the host transfer before it
// RUN: passfuzz replay %s --disable-guard communication.other-call
module {
  func.func @f11() {
    %0 = stablehlo.constant dense<> : tensor<1x0x0xui32>
    "tf.XlaSendToHost"(%0) <{key = "key12"}> : (tensor<1x0x0xui32>) -> ()
    return
  }
  func.func @main(%arg0: tensor<1x1x1x1xi1>) {
    "tf.XlaSendToHost"(%arg0) <{key = "key10"}> : (tensor<1x1x1x1xi1>) -> ()
    stablehlo.composite "generated.op" {decomposition = @f11} : () -> ()
    return
  }
}
