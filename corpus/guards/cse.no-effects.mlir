// passfuzz finding, format 1
// kind: wrong-result
// blame: cse.merge
// pipeline: cse
// disabled-guard: cse.no-effects
// entry: @main
// expected: the same first 1 effects, tf.UnknownEffect()
// actual: the same first 1 effects
// RUN: passfuzz replay %s --disable-guard cse.no-effects
module {
  func.func @main() {
    %0 = "tf.UnknownEffect"() : () -> tensor<i8>
    %1 = "tf.UnknownEffect"() : () -> tensor<i8>
    return
  }
}
