// passfuzz finding, format 1
// kind: wrong-result
// blame: tfl-reduce-while.reduce
// pipeline: tfl-reduce-while
// disabled-guard: tfl-reduce-while.no-effects
// entry: @main
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<i8>
// expected: tf.UnknownEffect()
// actual: no results or effects
// RUN: passfuzz replay %s --disable-guard tfl-reduce-while.no-effects
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>) {
    %0:2 = "tfl.while"(%arg0, %arg1) ({
    ^bb0(%arg2: tensor<i8>, %arg3: tensor<i8>):
      %1 = "tf.Const"() <{value = dense<1> : tensor<i8>}> : () -> tensor<i8>
      %2 = tfl.less(%arg3, %1) : (tensor<i8>, tensor<i8>) -> tensor<i1>
      "tfl.yield"(%2) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg4: tensor<i8>, %arg5: tensor<i8>):
      "tf.UnknownEffect"() : () -> ()
      %3 = arith.constant dense<1> : tensor<i8>
      "tfl.yield"(%arg4, %3) : (tensor<i8>, tensor<i8>) -> ()
    }) : (tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<i8>)
    return
  }
}
