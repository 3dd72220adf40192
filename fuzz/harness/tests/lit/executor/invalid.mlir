// RUN: not passfuzz opt %s --split-input-file 2>&1 | FileCheck %s

// CHECK: cannot hold 'tf.Neg' outside an island
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %y = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
  }
  return
}

// -----

// CHECK: cannot hold 'tf.Merge', which only the executor can run
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %y:3 = tf_executor.island wraps "tf.Merge"(%x) : (tensor<i32>) -> (tensor<i32>, tensor<i32>)
  }
  return
}

// -----

// CHECK: 'tf_executor.Switch' op must be directly inside
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = tf_executor.island { %s:3 = tf_executor.Switch %x, %p : tensor<i32> }
  }
  return
}

// -----

// CHECK: in a graph that must be sorted
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %a = tf_executor.island(%b) {}
    %b = tf_executor.island {}
  }
  return
}

// -----

// CHECK: needs one use of its token
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %n:3 = tf_executor.NextIteration.Source : tensor<i32>
  }
  return
}

// -----

// CHECK: has a data operand after a control operand
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = tf_executor.island {}
    tf_executor.fetch %c, %x : !tf_executor.control, tensor<i32>
  }
  return
}

// -----

// CHECK: needs a data operand
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %m:3 = "tf_executor.Merge"() : () -> (tensor<i32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

// CHECK: expected 1 to 65536 outputs
func.func @f(%x: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %n = tf_executor._SwitchN %x, %x of 0 : tensor<i32>
  }
  return
}

// -----

// CHECK: has two nodes called "a"
tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
  %a = NoOp name("a")
  %b = NoOp name("a")
}

// -----

// CHECK: cannot have 0 data operands and 0 data results
tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
  %s = Switch name("s")
}
