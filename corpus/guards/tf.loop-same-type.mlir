// passfuzz finding, format 1
// kind: invalid-ir
// blame: tf.loop-capture
// pipeline: canonicalize
// disabled-guard: tf.loop-same-type
// expected: valid IR
// actual: 'func.return' op needs (tensor<*xi1>) as the function's results, but got (tensor<i1>)
// RUN: passfuzz replay %s --disable-guard tf.loop-same-type
module {
  func.func @main(%arg0: tensor<i1>, %arg1: tensor<i1>) -> tensor<*xi1> {
    %0 = "tf.WhileRegion"(%arg0) <{is_stateless = false}> ({
    ^bb0(%arg2: tensor<i1>):
      "tf.Yield"(%arg1) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg3: tensor<i1>):
      "tf.Yield"(%arg3) : (tensor<i1>) -> ()
    }) : (tensor<i1>) -> tensor<*xi1>
    return %0 : tensor<*xi1>
  }
}
