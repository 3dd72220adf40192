// passfuzz finding, format 1
// kind: dominance
// blame: tf.loop-drop
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: tf.loop-slot-unused
// expected: valid IR
// actual: 'func.return' op operand #0 does not dominate this use
// RUN: passfuzz replay %s --disable-guard tf.loop-slot-unused
module {
  func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<i1>) -> tensor<1x1xi8> {
    %0 = "tf.WhileRegion"(%arg0) <{is_stateless = false}> ({
    ^bb0(%arg3: tensor<1x1xi8>):
      "tf.Yield"(%arg2) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg4: tensor<1x1xi8>):
      "tf.Yield"(%arg1) : (tensor<1x1xi8>) -> ()
    }) : (tensor<1x1xi8>) -> tensor<1x1xi8>
    return %0 : tensor<1x1xi8>
  }
}
