// RUN: passfuzz run %s --effects | FileCheck %s --check-prefix=RUNS
// RUN: passfuzz opt %s --tfe-legalize-tfg -o %t
// RUN: FileCheck %s < %t
// RUN: passfuzz check %s %t

// A node that is live where it was dead shows, though nothing uses it.
// RUN: sed '/"never"/s/s#1/i#0/' %s > %t.live
// RUN: exits 1 passfuzz check %s %t.live
// RUN: sed 's/= Neg/= Sub/' %s | not passfuzz opt --tfe-legalize-tfg 2>&1 | FileCheck %s --check-prefix=ARITY
// ARITY: 'tf.Sub' op cannot have 1 operands
// RUN: sed 's/= NextIteration/= Identity/' %s | not passfuzz opt --tfe-legalize-tfg 2>&1 | FileCheck %s --check-prefix=CYCLE
// CYCLE: has a cycle that passes no NextIteration
!t = tensor<i32>

// RUNS: node more = (dense<true> : tensor<i1>) then (dense<true> : tensor<i1>) then (dense<false> : tensor<i1>)
// RUNS: node never = dead
// RUNS: node out = (dense<0> : tensor<i32>)
// CHECK: tf.versions = {bad_consumers = [], min_consumer = 0 : i32, producer = 7 : i32}
// CHECK: [[NEXT:%[0-9]+]]:3 = tf_executor.NextIteration.Source
// CHECK: "tf.LegacyCall"({{.*}}) <{f = @decrement}> {_mlir_name = "down", device = "/cpu:0"}
// CHECK: tf_executor.NextIteration.Sink{{.}}[[NEXT]]#1]
tfg.graph #tf_type.version<producer = 7, min_consumer = 0> {
  %out, %c0 = Exit(%b#0) name("out") : (!t) -> (!t)
  %next, %c1 = NextIteration(%down) name("next") : (!t) -> (!t)
  %down, %c2 = decrement(%b#1) device("/cpu:0") name("down") : (!t) -> (!t)
  %b:2, %c3 = Switch(%m#0, %more) name("branch") : (!t, tensor<i1>) -> (!t, !t)
  %more, %c4 = ToBool(%m#0) name("more") : (!t) -> (tensor<i1>)
  %m:2, %c5 = Merge(%in, %next) name("merge") : (!t, !t) -> (!t, !t)
  %in, %c6 = Enter(%i#0) name("in") {frame_name = "loop"} : (!t) -> (!t)
  %i:2 = Const name("two") {value = dense<2> : !t} : () -> (!t)
  %no, %c7 = Const name("no") {value = dense<false> : tensor<i1>} : () -> (tensor<i1>)
  %s:2, %c8 = Switch(%i#0, %no) name("fork") : (!t, tensor<i1>) -> (!t, !t)
  %never, %c9 = Neg(%s#1) name("never") : (!t) -> (!t)
}

// CHECK: func.func private @decrement(%arg0: tensor<i32>)
// CHECK: tf_executor.island wraps "tf.Const"
tfg.func private @decrement(%x: !t) -> (!t) {
  %y, %cy = Sub(%x, %one) name("y") : (!t, !t) -> (!t)
  %one, %c = Const [%x.ctl] name("one") {value = dense<1> : !t} : () -> (!t)
  return(%y) : !t
}
