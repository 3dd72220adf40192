// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-to-functional.reuse
// pipeline: tf-region-control-flow-to-functional
// disabled-guard: tf-to-functional.yields-results
// entry: @main
// argument: dense<2> : tensor<i8>
// argument: dense<false> : tensor<i1>
// expected: dense<2> : tensor<i8>
// actual: dense<0> : tensor<i8>
// RUN: passfuzz replay %s --disable-guard tf-to-functional.yields-results
module {
  func.func @f1(%arg0: tensor<i8>, %arg1: tensor<i8>) -> (tensor<i8>, tensor<i8>) {
    return %arg0, %arg0 : tensor<i8>, tensor<i8>
  }
  func.func @f4(%arg0: tensor<i8>, %arg1: tensor<i8>) -> (tensor<i8>, tensor<i8>) {
    %0 = "tf.Const"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
    return %0, %arg0 : tensor<i8>, tensor<i8>
  }
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i1>) -> tensor<i8> {
    %0:2 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
      %1:2 = func.call @f1(%arg0, %arg0) : (tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<i8>)
      "tf.Yield"(%1#0, %1#1) : (tensor<i8>, tensor<i8>) -> ()
    }, {
      %2:2 = func.call @f4(%arg0, %arg0) : (tensor<i8>, tensor<i8>) -> (tensor<i8>, tensor<i8>)
      "tf.Yield"(%2#1, %2#0) : (tensor<i8>, tensor<i8>) -> ()
    }) : (tensor<i1>) -> (tensor<i8>, tensor<i8>)
    return %0#0 : tensor<i8>
  }
}
