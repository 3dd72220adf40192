// passfuzz finding, format 1
// kind: race
// blame: communication.lower
// pipeline: xla-legalize-tf-communication
// disabled-guard: communication.several-blocks
// entry: @main
// argument: dense<false> : tensor<1x1x1x1xi1>
// expected: key1_dtoh_0(dense<[[[[false]]]]> : tensor<1x1x1x1xi1>), key5_htod_0(dense<[[[[false]]]]> : tensor<1x1x1x1xi1>)
// actual: race in mhlo.recv: no token orders it after the host transfer before it
// RUN: passfuzz replay %s --disable-guard communication.several-blocks
module {
  func.func @main(%arg0: tensor<1x1x1x1xi1>) {
    "tf.XlaSendToHost"(%arg0) <{key = "key1"}> : (tensor<1x1x1x1xi1>) -> ()
    cf.br ^bb1
  ^bb1:
    %0 = "tf.XlaRecvFromHost"() <{key = "key5", shape = #tf_type.shape<2x3x3x1>}> : () -> tensor<1x1x1x1xi1>
    return
  }
}
