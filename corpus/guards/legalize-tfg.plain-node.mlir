// passfuzz finding, format 1
// kind: invalid-ir
// blame: legalize-tfg.graph
// pipeline: tfe-legalize-tfg
// disabled-guard: legalize-tfg.plain-node
// expected: valid IR
// actual: 'tf_executor.island' op cannot hold 'tf.Enter', which only the executor can run
// RUN: passfuzz replay %s --disable-guard legalize-tfg.plain-node
module {
  tfg.func @main(%arg0: tensor<i8>, %arg2: tensor<i1>, %arg4: tensor<1xi8>, %arg6: tensor<i8>, %arg8: tensor<i8>, %arg10: tensor<!tf_type.resource<tensor<i8>>>, %arg12: tensor<!tf_type.resource<tensor<i8>>>) {
    %0:2 = Enter(%arg0) {frame_name = "loop1"} : (tensor<i8>) -> (tensor<i8>)
    return
  }
}
