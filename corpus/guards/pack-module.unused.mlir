// passfuzz finding, format 1
// kind: invalid-ir
// blame: pack-module.erase
// pipeline: tf-xla-call-module-serialization
// disabled-guard: pack-module.unused
// expected: valid IR
// actual: 'func.call' op refers to @payload2, which is not a function
// RUN: passfuzz replay %s --disable-guard pack-module.unused
module {
  func.func private @payload2() attributes {_from_xla_call_module} {
    return
  }
  func.func @main(%arg0: tensor<?xf32>) -> tensor<?xf32> {
    call @payload2() : () -> ()
    return %arg0 : tensor<?xf32>
  }
}
