// passfuzz finding, format 1
// kind: wrong-result
// blame: sccp.replace
// pipeline: sccp
// disabled-guard: sccp.same-constant
// entry: @main
// argument: dense<false> : tensor<i1>
// expected: dense<[[-1]]> : tensor<1x1xi8>
// actual: dense<[[0]]> : tensor<1x1xi8>
// RUN: passfuzz replay %s --disable-guard sccp.same-constant
module {
  func.func @main(%arg0: tensor<i1>) -> tensor<1x1xi8> {
    %0 = "tf.IfRegion"(%arg0) <{is_stateless = false}> ({
      %1 = "tf.Const"() <{value = dense<0> : tensor<1x1xi8>}> : () -> tensor<1x1xi8>
      "tf.Yield"(%1) : (tensor<1x1xi8>) -> ()
    }, {
      %2 = "tf.Const"() <{value = dense<-1> : tensor<1x1xi8>}> : () -> tensor<1x1xi8>
      "tf.Yield"(%2) : (tensor<1x1xi8>) -> ()
    }) : (tensor<i1>) -> tensor<1x1xi8>
    return %0 : tensor<1x1xi8>
  }
}
