// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-to-functional.reuse
// pipeline: tf-region-control-flow-to-functional
// disabled-guard: tf-to-functional.only-calls
// entry: @main
// argument: dense<0.000000e+00> : tensor<f32>
// argument: dense<true> : tensor<i1>
// expected: tf.UnknownEffect()
// actual: no results or effects
// RUN: passfuzz replay %s --disable-guard tf-to-functional.only-calls
module {
  func.func @f1(%arg0: tensor<f32>, %arg1: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
    return %arg0, %arg0 : tensor<f32>, tensor<f32>
  }
  func.func @f2(%arg0: tensor<f32>, %arg1: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
    return %arg0, %arg0 : tensor<f32>, tensor<f32>
  }
  func.func @main(%arg0: tensor<f32>, %arg1: tensor<i1>) {
    %0:2 = "tf.IfRegion"(%arg1) <{is_stateless = false}> ({
      "tf.UnknownEffect"() : () -> ()
      %1:2 = func.call @f1(%arg0, %arg0) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
      "tf.Yield"(%1#0, %1#1) : (tensor<f32>, tensor<f32>) -> ()
    }, {
      %2:2 = func.call @f2(%arg0, %arg0) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
      "tf.Yield"(%2#0, %2#1) : (tensor<f32>, tensor<f32>) -> ()
    }) : (tensor<i1>) -> (tensor<f32>, tensor<f32>)
    return
  }
}
