// passfuzz finding, format 1
// kind: race
// blame: communication.lower
// pipeline: xla-legalize-tf-communication
// disabled-guard: communication.other-region
// entry: @main
// argument: dense<3> : tensor<i32>
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<1x1xui8>
// argument: dense<1> : tensor<i32>
// expected: key6_dtoh_0(dense<[[0]]> : tensor<1x1xui8>), key6_dtoh_0(dense<[[0]]> : tensor<1x1xui8>), key6_dtoh_0(dense<[[0]]> : tensor<1x1xui8>)
// actual: race in mhlo.send: no token orders it after the host transfer before it
// RUN: passfuzz replay %s --disable-guard communication.other-region
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<1x1xui8>, %arg3: tensor<i32>) {
    %0 = stablehlo.while(%arg4 = %arg1) : tensor<i32>
    cond {
      %1 = stablehlo.compare LT, %arg4, %arg0 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %1 : tensor<i1>
    } do {
      "stablehlo.case"(%arg1) ({
        "tf.XlaSendToHost"(%arg2) <{key = "key6"}> : (tensor<1x1xui8>) -> ()
        stablehlo.return
      }, {
        stablehlo.return
      }, {
        stablehlo.return
      }) : (tensor<i32>) -> ()
      %2 = stablehlo.add %arg4, %arg3 : tensor<i32>
      stablehlo.return %2 : tensor<i32>
    }
    return
  }
}
