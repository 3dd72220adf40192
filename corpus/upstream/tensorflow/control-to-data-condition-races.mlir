// passfuzz finding, format 1
// kind: race
// blame: tf-executor-convert-control-to-data-outputs
// tensorflow: tf-executor-convert-control-to-data-outputs
// entry: @main
// argument: dense<1> : tensor<i32>
// argument: dense<3> : tensor<i32>
// expected: dense<1> : tensor<i32>, variable 0 = dense<1> : tensor<i32>
// actual: race in tf.ReadVariableOp: nothing orders it against an effect that it conflicts with
// RUN: passfuzz replay %s --tensorflow tf-executor-convert-control-to-data-outputs
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: The body loses its barrier, and the read in the condition waits for no chain, so
//   it races with the write of the iteration before.
// Confirmed: Rebuilt as a GraphDef with the loop lowered to Switch and Merge, and run on 1 and 50
//   in a Session, the input gave 1 in all of 40 runs. The output gave 0 once and -5 once.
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
  func.func private @more(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i1> {
    %0 = tf_executor.graph {
      %1:2 = tf_executor.island wraps "tf.ReadVariableOp"(%arg1) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
      %3:2 = tf_executor.island wraps "tf.Greater"(%1#0, %arg0) : (tensor<i32>, tensor<i32>) -> tensor<i1>
      tf_executor.fetch %3#0 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func private @step(%arg0: tensor<i32>, %arg1: tensor<!tf_type.resource<tensor<i32>>>) -> (tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>) {
    %0:2 = tf_executor.graph {
      %1 = tf_executor.island wraps "tf.AssignSubVariableOp"(%arg1, %arg0) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
      tf_executor.fetch %arg0, %arg1, %1 : tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>, !tf_executor.control
    }
    return %0#0, %0#1 : tensor<i32>, tensor<!tf_type.resource<tensor<i32>>>
  }
}
