// passfuzz finding, format 1
// kind: dominance
// blame: cse.merge
// pipeline: cse
// disabled-guard: cse.dominates
// expected: valid IR
// actual: 'tf.Yield' op operand #1 does not dominate this use
// RUN: passfuzz replay %s --disable-guard cse.dominates
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<i8>>>, %arg1: tensor<i1>, %arg2: tensor<i8>, %arg3: tensor<i8>) {
    %0:2 = "tf.WhileRegion"(%arg3, %arg2) <{is_stateless = false}> ({
    ^bb0(%arg4: tensor<i8>, %arg5: tensor<i8>):
      "tf.Yield"(%arg1, %arg4, %arg5) : (tensor<i1>, tensor<i8>, tensor<i8>) -> ()
    }, {
    ^bb0(%arg6: tensor<i8>, %arg7: tensor<i8>):
      %1 = "tf.WhileRegion"(%arg6) <{is_stateless = false}> ({
      ^bb0(%arg8: tensor<i8>):
        "tf.Yield"(%arg1) : (tensor<i1>) -> ()
      }, {
      ^bb0(%arg9: tensor<i8>):
        "tf.AssignAddVariableOp"(%arg0, %arg7) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
        %2 = "tf.Const"() <{value = dense<6> : tensor<i8>}> : () -> tensor<i8>
        "tf.Yield"(%2) : (tensor<i8>) -> ()
      }) : (tensor<i8>) -> tensor<i8>
      %3 = "tf.Const"() <{value = dense<6> : tensor<i8>}> : () -> tensor<i8>
      "tf.Yield"(%arg6, %3) : (tensor<i8>, tensor<i8>) -> ()
    }) : (tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<i8>)
    return
  }
}
