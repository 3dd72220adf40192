// passfuzz finding, format 1
// kind: dominance
// blame: tfl-reduce-while.reduce
// pipeline: tfl-reduce-while
// disabled-guard: tfl-reduce-while.feeds-nothing
// expected: valid IR
// actual: 'tfl.while' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard tfl-reduce-while.feeds-nothing
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>, %arg1: tensor<i8>) -> tensor<i8> {
    %0:2 = "tfl.while"(%arg1, %arg0) ({
    ^bb0(%arg2: tensor<i8>, %arg3: tensor<!tf_type.resource<tensor<i8>>>):
      %1 = "tf.Const"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1>
      "tfl.yield"(%1) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg4: tensor<i8>, %arg5: tensor<!tf_type.resource<tensor<i8>>>):
      %2:2 = "tfl.while"(%arg5, %arg4) ({
      ^bb0(%arg6: tensor<!tf_type.resource<tensor<i8>>>, %arg7: tensor<i8>):
        %3 = arith.constant dense<false> : tensor<i1>
        "tfl.yield"(%3) : (tensor<i1>) -> ()
      }, {
      ^bb0(%arg8: tensor<!tf_type.resource<tensor<i8>>>, %arg9: tensor<i8>):
        "tfl.yield"(%arg8, %arg9) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
      }) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>)
      "tfl.yield"(%2#1, %arg5) : (tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) -> ()
    }) : (tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>) -> (tensor<i8>, tensor<!tf_type.resource<tensor<i8>>>)
    return %0#0 : tensor<i8>
  }
}
