// passfuzz finding, format 1
// kind: wrong-result
// blame: tf.loop-capture
// pipeline: canonicalize
// disabled-guard: tf.loop-same-slot
// entry: @main
// argument: dense<3> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<1> : tensor<i8>
// expected: dense<2> : tensor<i8>
// actual: dense<3> : tensor<i8>
// RUN: passfuzz replay %s --disable-guard tf.loop-same-slot
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<i8>) -> tensor<i8> {
    %0:3 = "tf.WhileRegion"(%arg1, %arg0, %arg0) <{is_stateless = false}> ({
    ^bb0(%arg3: tensor<i8>, %arg4: tensor<i8>, %arg5: tensor<i8>):
      %1 = "tf.Less"(%arg3, %arg4) : (tensor<i8>, tensor<i8>) -> tensor<i1>
      "tf.Yield"(%1, %arg3, %arg4, %arg5) : (tensor<i1>, tensor<i8>, tensor<i8>, tensor<i8>) -> ()
    }, {
    ^bb0(%arg6: tensor<i8>, %arg7: tensor<i8>, %arg8: tensor<i8>):
      %2 = "tf.AddV2"(%arg6, %arg2) : (tensor<i8>, tensor<i8>) -> tensor<i8>
      "tf.Yield"(%2, %arg7, %arg6) : (tensor<i8>, tensor<i8>, tensor<i8>) -> ()
    }) : (tensor<i8>, tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<i8>, tensor<i8>)
    return %0#2 : tensor<i8>
  }
}
