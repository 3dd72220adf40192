// A folder may merge an untagged constant with a tagged one, which then must do for it.
// RUN: passfuzz run %s | FileCheck %s

// CHECK: dense<5>
!t = tensor<i32>
func.func @main() -> !t {
  "tf.TPUReplicateMetadata"() {num_replicas = 2 : i64, _replication_info = "a"} : () -> ()
  %0 = "tf.Const"() {value = dense<5> : !t, _replication_info = "a"} : () -> !t
  %1 = "tf.TPUReplicatedOutput"(%0) : (!t) -> !t
  return %1 : !t
}
