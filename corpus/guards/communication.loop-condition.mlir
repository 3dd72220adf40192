// passfuzz finding, format 1
// kind: race
// blame: communication.lower
// pipeline: xla-legalize-tf-communication
// disabled-guard: communication.loop-condition
// entry: @main
// argument: dense<3> : tensor<i8>
// argument: dense<3> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: key1_dtoh_0(dense<0> : tensor<i8>), key1_dtoh_0(dense<3> : tensor<i8>)
// actual: race in mhlo.send: no token orders it after the host transfer before it
// RUN: passfuzz replay %s --disable-guard communication.loop-condition
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<i8>) {
    %0 = stablehlo.while(%arg3 = %arg2) : tensor<i8>
    cond {
      "tf.XlaSendToHost"(%arg3) <{key = "key1"}> : (tensor<i8>) -> ()
      %1 = stablehlo.compare LT, %arg3, %arg1 : (tensor<i8>, tensor<i8>) -> tensor<i1>
      stablehlo.return %1 : tensor<i1>
    } do {
      stablehlo.return %arg0 : tensor<i8>
    }
    return
  }
}
