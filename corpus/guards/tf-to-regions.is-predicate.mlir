// passfuzz finding, format 1
// kind: invalid-ir
// blame: tf-to-regions.convert
// pipeline: tf-functional-control-flow-to-regions
// disabled-guard: tf-to-regions.is-predicate
// expected: valid IR
// actual: 'tf.IfRegion' op operand #0 must be a scalar tensor of i1, but got 'tensor<?x1xf32>'
// RUN: passfuzz replay %s --disable-guard tf-to-regions.is-predicate
module {
  func.func @branch3(%arg0: tensor<*xf32>, %arg1: tensor<1x1xf32>) -> tensor<*xf32> {
    return %arg0 : tensor<*xf32>
  }
  func.func @branch4(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1xf32> {
    return %arg0 : tensor<1x1xf32>
  }
  func.func @branch9(%arg0: tensor<1x1xf32>, %arg1: tensor<?x1xf32>) {
    %0 = "tf.If"(%arg1, %arg0, %arg0) <{else_branch = @branch4, is_stateless = false, then_branch = @branch3}> : (tensor<?x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    return
  }
}
