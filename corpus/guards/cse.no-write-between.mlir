// passfuzz finding, format 1
// kind: wrong-result
// blame: cse.merge
// pipeline: cse
// disabled-guard: cse.no-write-between
// entry: @main
// argument: dense<3.000000e+00> : tensor<1x1xf32>
// expected: variable 0 = dense<[[12.0]]> : tensor<1x1xf32>
// actual: variable 0 = dense<[[9.0]]> : tensor<1x1xf32>
// RUN: passfuzz replay %s --disable-guard cse.no-write-between
module {
  func.func @main(%arg0: tensor<!tf_type.resource<tensor<1x1xf32>>>) {
    %0 = "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<1x1xf32>>>) -> tensor<1x1xf32>
    "tf.AssignAddVariableOp"(%arg0, %0) : (tensor<!tf_type.resource<tensor<1x1xf32>>>, tensor<1x1xf32>) -> ()
    %1 = "tf.ReadVariableOp"(%arg0) : (tensor<!tf_type.resource<tensor<1x1xf32>>>) -> tensor<1x1xf32>
    "tf.AssignAddVariableOp"(%arg0, %1) : (tensor<!tf_type.resource<tensor<1x1xf32>>>, tensor<1x1xf32>) -> ()
    return
  }
}
