// RUN: passfuzz run %s --arg 4 --arg true | FileCheck %s --check-prefix=SUM
// RUN: passfuzz run %s --arg 4 --arg false | FileCheck %s --check-prefix=SKIPPED
// RUN: passfuzz opt %s --tf-executor-island-coarsening | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-executor-island-coarsening --arg 4 --arg true
// RUN: sed '/"tf.Sub"/s/step/one/' %s > %t
// RUN: exits 1 passfuzz run %t --arg 4 --arg true 2>&1 | FileCheck %s --check-prefix=MIXED
!t = tensor<i32>

// SUM: dense<14>
// A loop that is entered with dead values gives a dead Exit.
// SKIPPED: dense<4>
// MIXED: error in tf_executor

// The values of a loop are live together, so the islands of its body fuse.
// CHECK: "tf.Sub"
// CHECK-NEXT: "tf.AddV2"
// CHECK-NEXT: "tf.AddV2"
func.func @main(%n: !t, %p: tensor<i1>) -> !t {
  %r = tf_executor.graph {
    %skip, %go, %c = tf_executor.Switch %n, %p : !t
    %one, %c1 = tf_executor.island {
      %k = "tf.Const"() {value = dense<1> : !t} : () -> !t
      tf_executor.yield %k : !t
    }
    %live, %c2 = tf_executor.island wraps "tf.Minimum"(%go, %one) : (!t, !t) -> !t
    %step, %c3 = tf_executor.Enter %live frame "loop" constant : !t
    %first, %c4 = tf_executor.Enter %go frame "loop" : !t
    %ni:3 = tf_executor.NextIteration.Source : !t
    %ns:3 = tf_executor.NextIteration.Source : !t
    %i:3 = tf_executor.Merge %first, %ni#0 : !t
    %s:3 = tf_executor.Merge %first, %ns#0 : !t
    %more, %c5 = tf_executor.island wraps "tf.GreaterEqual"(%i#0, %step) : (!t, !t) -> tensor<i1>
    %cond, %c6 = tf_executor.LoopCond %more : tensor<i1>
    %i0, %i1, %c7 = tf_executor.Switch %i#0, %cond : !t
    %s0, %s1, %c8 = tf_executor.Switch %s#0, %cond : !t
    %less, %c9 = tf_executor.island wraps "tf.Sub"(%i1, %step) : (!t, !t) -> !t
    %part, %c10 = tf_executor.island wraps "tf.AddV2"(%s1, %less) : (!t, !t) -> !t
    %sum, %c11 = tf_executor.island wraps "tf.AddV2"(%part, %step) : (!t, !t) -> !t
    tf_executor.NextIteration.Sink[%ni#1] %less : !t
    tf_executor.NextIteration.Sink[%ns#1] %sum : !t
    %out, %c12 = tf_executor.Exit %s0 : !t
    %m:3 = tf_executor.Merge %skip, %out : !t
    tf_executor.fetch %m#0 : !t
  }
  return %r : !t
}
