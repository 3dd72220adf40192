// passfuzz finding, format 1
// kind: race
// blame: xla-legalize-tf-communication on stablehlo.compare, stablehlo.while, tf.XlaSendToHost
// tensorflow: stablehlo-legalize-to-hlo,xla-legalize-tf-communication
// entry: @main
// argument: dense<2> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<2> : tensor<i8>
// expected: key4_dtoh_0(dense<0> : tensor<i8>), key4_dtoh_0(dense<2> : tensor<i8>)
// actual: race in mhlo.send: no token orders it after the host transfer before it
// RUN: passfuzz replay %s --tensorflow 'stablehlo-legalize-to-hlo,xla-legalize-tf-communication'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The send in the condition gets a token that nothing uses, so the sends of
//   successive iterations have no order.
// Confirmed: In the output that TensorFlow prints from Python, the result of mhlo.send has no use
//   and the body returns the token that it was given.
// Status: Known, as in the pass test communication-in-cond.
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<i8>) {
    %0 = stablehlo.while(%arg3 = %arg1) : tensor<i8>
    cond {
      "tf.XlaSendToHost"(%arg3) <{key = "key4"}> : (tensor<i8>) -> ()
      %1 = stablehlo.compare LT, %arg3, %arg0 : (tensor<i8>, tensor<i8>) -> tensor<i1>
      stablehlo.return %1 : tensor<i1>
    } do {
      stablehlo.return %arg2 : tensor<i8>
    }
    return
  }
}
