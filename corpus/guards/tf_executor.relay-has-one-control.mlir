// passfuzz finding, format 1
// kind: race
// blame: tf_executor.bypass-relay
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: tf_executor.relay-has-one-control
// entry: @main
// argument: dense<0> : tensor<1xi8>
// argument: dense<0> : tensor<1xi8>
// argument: dense<0> : tensor<1xi8>
// expected: dense<[0]> : tensor<1xi8>, variable 0 = dense<[0]> : tensor<1xi8>
// actual: race in tf.AssignVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --disable-guard tf_executor.relay-has-one-control
module {
  func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: tensor<!tf_type.resource<tensor<1xi8>>>) -> tensor<1xi8> {
    %0 = tf_executor.graph {
      %1 = tf_executor.island wraps "tf.AssignVariableOp"(%arg2, %arg0) : (tensor<!tf_type.resource<tensor<1xi8>>>, tensor<1xi8>) -> ()
      %2:2 = tf_executor.island(%1) wraps "tf.ReadVariableOp"(%arg2) : (tensor<!tf_type.resource<tensor<1xi8>>>) -> tensor<1xi8>
      %4 = tf_executor.island(%1, %2#1) {
        tf_executor.yield
      }
      %5 = tf_executor.island(%4) wraps "tf.AssignVariableOp"(%arg2, %arg1) : (tensor<!tf_type.resource<tensor<1xi8>>>, tensor<1xi8>) -> ()
      tf_executor.fetch %2#0, %5 : tensor<1xi8>, !tf_executor.control
    }
    return %0 : tensor<1xi8>
  }
}
