// passfuzz finding, format 1
// kind: new-undefined
// blame: dce.erase
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: dce.no-effects
// entry: @main
// argument: dense<0> : tensor<i8>
// expected: dense<0> : tensor<i8>
// actual: error in tf.ReadVariableOp: the variable is not set
// RUN: passfuzz replay %s --disable-guard dce.no-effects
module {
  func.func @main(%arg0: tensor<i8>) -> tensor<i8> {
    %0 = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<i8>>>
    "tf.AssignVariableOp"(%0, %arg0) : (tensor<!tf_type.resource<tensor<i8>>>, tensor<i8>) -> ()
    %1 = "tf.ReadVariableOp"(%0) : (tensor<!tf_type.resource<tensor<i8>>>) -> tensor<i8>
    return %1 : tensor<i8>
  }
}
