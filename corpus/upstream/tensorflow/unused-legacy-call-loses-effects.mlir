// passfuzz finding, format 1
// kind: wrong-result
// blame: inline on tf.LegacyCall, tf.UnknownEffect
// tensorflow: inline{default-pipeline=cse}
// entry: @main
// expected: tf.UnknownEffect()
// actual: no results or effects
// RUN: passfuzz replay %s --tensorflow 'inline{default-pipeline=cse}'
//
// Version: TensorFlow 2.22.1.
// Why it is wrong: A tf.LegacyCall with no used result is erased although its callee has effects.
// Confirmed: From Python, with a callee that assigns a variable, TensorFlow prints an empty @main.
// Status: Not among the pitfalls that we knew. As in merge-moves-write-past-legacy-call, TensorFlow
//   treats the op as pure whatever it calls.
module {
  func.func @f1() {
    "tf.UnknownEffect"() : () -> ()
    return
  }
  func.func @main() {
    "tf.LegacyCall"() <{f = @f1}> : () -> ()
    return
  }
}
