// passfuzz finding, format 1
// kind: invalid-ir
// blame: quant-library.insert
// pipeline: quant-insert-quantized-functions
// disabled-guard: quant-library.free-name
// expected: valid IR
// actual: 'func.func' op redefines a symbol
// RUN: passfuzz replay %s --disable-guard quant-library.free-name
module {
  func.func @main(%arg0: tensor<1x1x1x1xi1>) -> tensor<1x1x1x1xi1> {
    return %arg0 : tensor<1x1x1x1xi1>
  }
  func.func @quantize_i8() {
    return
  }
}
