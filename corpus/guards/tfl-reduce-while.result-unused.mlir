// passfuzz finding, format 1
// kind: dominance
// blame: tfl-reduce-while.reduce
// pipeline: tfl-reduce-while
// disabled-guard: tfl-reduce-while.result-unused
// expected: valid IR
// actual: 'func.return' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard tfl-reduce-while.result-unused
module {
  func.func @main(%arg0: tensor<i8>) -> tensor<i8> {
    %0 = "tfl.while"(%arg0) ({
    ^bb0(%arg1: tensor<i8>):
      %1 = "tf.Const"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1>
      "tfl.yield"(%1) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg2: tensor<i8>):
      "tfl.yield"(%arg2) : (tensor<i8>) -> ()
    }) : (tensor<i8>) -> tensor<i8>
    return %0 : tensor<i8>
  }
}
