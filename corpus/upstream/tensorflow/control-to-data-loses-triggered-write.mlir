// passfuzz finding, format 1
// kind: wrong-result
// blame: tf-executor-convert-control-to-data-outputs
// tensorflow: tf-executor-convert-control-to-data-outputs
// entry: @main
// argument: dense<3> : tensor<i32>
// argument: dense<0> : tensor<i32>
// expected: dense<3> : tensor<i32>, variable 0 = dense<3> : tensor<i32>
// actual: dense<0> : tensor<i32>, variable 0 = dense<0> : tensor<i32>
// RUN: passfuzz replay %s --tensorflow tf-executor-convert-control-to-data-outputs
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The write was fetched through a ControlTrigger. That fetch is removed, and the
//   end of the chain does not wait for the write.
// Confirmed: In the output that TensorFlow prints from Python nothing that is fetched depends on
//   the write, and its own tf-executor-graph-pruning then erases it.
// Status: No public report found.
module {
  func.func @main(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32> {
    %0 = tf_executor.graph {
      %1:3 = tf_executor.island wraps "tf.While"(%arg0, %arg1) <{body = @step, cond = @more, is_stateless = false}> : (tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>) -> (tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>)
      %3:2 = tf_executor.island(%1#2) wraps "tf.ReadVariableOp"(%1#1) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
      tf_executor.fetch %3#0 : tensor<i32>
    }
    return %0 : tensor<i32>
  }
  func.func private @more(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32> {
    %0 = tf_executor.graph {
      tf_executor.fetch %arg0 : tensor<i32>
    }
    return %0 : tensor<i32>
  }
  func.func private @step(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) -> (tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>) {
    %0:2 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.Sub"(%arg0, %arg0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %3 = tf_executor.island wraps "tf.AssignVariableOp"(%arg1, %arg0) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
      %4 = tf_executor.ControlTrigger %3
      tf_executor.fetch %1#0, %arg1, %4 : tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>, !tf_executor.control
    }
    return %0#0, %0#1 : tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>
  }
}
