// passfuzz finding, format 1
// kind: new-undefined
// blame: legalize-tfg.graph
// pipeline: tfe-legalize-tfg
// disabled-guard: legalize-tfg.argument-token
// entry: @main
// argument: dense<0> : tensor<i32>
// argument: dense<false> : tensor<i1>
// argument: dense<0> : tensor<1xi32>
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<i32>
// argument: dense<0> : tensor<i32>
// expected: dense<0> : tensor<i32>, variable 0 = dense<0> : tensor<i32>, variable 1 = dense<0> : tensor<i32>
// actual: error in tf_executor.Exit: it is in no loop
// RUN: passfuzz replay %s --disable-guard legalize-tfg.argument-token
module {
  tfg.func @main(%arg0: tensor<i32>, %arg2: tensor<i1>, %arg4: tensor<1xi32>, %arg6: tensor<i32>, %arg8: tensor<i32>, %arg10: tensor<!tf_type.resource<tensor<i32>>>, %arg12: tensor<!tf_type.resource<tensor<i32>>>) -> (tensor<i32>) {
    %0:2 = Greater(%8#0, %8#0) : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    %1:2 = Identity(%3#1) : (tensor<i1>) -> (tensor<i1>)
    %2:2 = Exit(%8#0) : (tensor<i32>) -> (tensor<i32>)
    %3:3 = Switch(%0#0, %0#0) : (tensor<i1>, tensor<i1>) -> (tensor<i1>, tensor<i1>)
    %4:2 = Const [%1#1] {value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
    %5:2 = Const {value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
    %6:2 = NextIteration(%4#0) : (tensor<i32>) -> (tensor<i32>)
    %7:2 = Enter(%5#0) {frame_name = "loop1"} : (tensor<i32>) -> (tensor<i32>)
    %8:3 = Merge(%7#0, %6#0) : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
    return(%2#0) : tensor<i32>
  }
}
