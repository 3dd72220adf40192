// RUN: passfuzz opt %s --tf-merge-control-flow --tf-extract-head-tail-outside-compilation | FileCheck %s
// RUN: passfuzz check %s --pipeline tf-merge-control-flow,tf-extract-head-tail-outside-compilation,tf-tpu-cluster-formation

// Each island is dead unless %p is true, only because of a value that nothing in it needs.
// CHECK: "tf.IfRegion"
// CHECK-NOT: "tf.IfRegion"
!t = tensor<i32>
func.func @main(%p: tensor<i1>, %x: !t) {
  tf_executor.graph {
    %false, %true, %switched = tf_executor.Switch %x, %p : !t
    %first = tf_executor.island {
      "tf_device.cluster"() ({
        %a = "tf.IfRegion"(%p) ({ "tf.Yield"(%true) : (!t) -> () }, { "tf.Yield"(%x) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
        %b = "tf.IfRegion"(%p) ({ "tf.Yield"(%x) : (!t) -> () }, { "tf.Yield"(%x) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
        "tf.UnknownEffect"(%b) : (!t) -> ()
        tf_device.return
      }) : () -> ()
      tf_executor.yield
    }
    %first_done = tf_executor.ControlTrigger %first
    %second = tf_executor.island(%first_done) {
      %unused = "tf_device.cluster"() ({ tf_device.return %true : !t }) : () -> !t
      "tf.UnknownEffect"(%x) : (!t) -> ()
      tf_executor.yield
    }
    %second_done = tf_executor.ControlTrigger %second
    %third = tf_executor.island(%second_done) {
      %unused = "tf.TPUReplicatedInput"(%true) : (!t) -> !t
      "tf.UnknownEffect"(%x) : (!t) -> ()
      tf_executor.yield
    }
    tf_executor.fetch %third : !tf_executor.control
  }
  return
}
