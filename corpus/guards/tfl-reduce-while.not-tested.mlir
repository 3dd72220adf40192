// passfuzz finding, format 1
// kind: dominance
// blame: tfl-reduce-while.reduce
// pipeline: tfl-reduce-while
// disabled-guard: tfl-reduce-while.not-tested
// expected: valid IR
// actual: 'tf.Pack' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard tfl-reduce-while.not-tested
module {
  func.func @main(%arg0: tensor<1x3xf32>, %arg1: tensor<i8>) -> tensor<i8> {
    %0:2 = "tfl.while"(%arg1, %arg0) ({
    ^bb0(%arg2: tensor<i8>, %arg3: tensor<1x3xf32>):
      %1 = "tf.Pack"(%arg3, %arg3, %arg3) <{axis = 1 : i64}> : (tensor<1x3xf32>, tensor<1x3xf32>, tensor<1x3xf32>) -> tensor<1x3x3xf32>
      %2 = arith.constant dense<false> : tensor<i1>
      "tfl.yield"(%2) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg4: tensor<i8>, %arg5: tensor<1x3xf32>):
      "tfl.yield"(%arg4, %arg5) : (tensor<i8>, tensor<1x3xf32>) -> ()
    }) : (tensor<i8>, tensor<1x3xf32>) -> (tensor<i8>, tensor<1x3xf32>)
    return %0#0 : tensor<i8>
  }
}
