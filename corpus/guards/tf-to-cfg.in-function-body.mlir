// passfuzz finding, format 1
// kind: invalid-ir
// blame: tf-to-cfg.while
// pipeline: tf-functional-control-flow-to-cfg
// disabled-guard: tf-to-cfg.in-function-body
// expected: valid IR
// actual: 'tf.IfRegion' op region 'else' must have one block
// RUN: passfuzz replay %s --disable-guard tf-to-cfg.in-function-body
module {
  func.func @more3(%arg0: tensor<0xi8>) -> tensor<0xi8> {
    return %arg0 : tensor<0xi8>
  }
  func.func @step4(%arg0: tensor<0xi8>) -> tensor<0xi8> {
    return %arg0 : tensor<0xi8>
  }
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<2xf32>>>, %arg1: tensor<i1>, %arg2: tensor<0xi8>) {
    "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
      "tf.Yield"() : () -> ()
    }, {
      %0 = "tf.While"(%arg2) <{body = @step4, cond = @more3, is_stateless = false}> : (tensor<0xi8>) -> tensor<0xi8>
      "tf.Yield"() : () -> ()
    }) : (tensor<i1>) -> ()
    return
  }
}
