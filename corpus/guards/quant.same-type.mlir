// passfuzz finding, format 1
// kind: invalid-ir
// blame: quant.scast-of-scast
// pipeline: canonicalize{region-simplify=disabled}
// disabled-guard: quant.same-type
// expected: valid IR
// actual: 'func.return' op needs (tensor<0x3x!quant.uniform<i8<-2:1>:f32, 2.000000e+00:-1>>) as the function's results, but got (tensor<0x3x!quant.uniform<i8<-2:1>:bf16:1, {1.000000e+00, 4.000000e+00:1, 0.01568627450980392:1}>>)
// RUN: passfuzz replay %s --disable-guard quant.same-type
module {
  func.func @main(%arg0: tensor<0x3x!quant.uniform<i8<-2:1>:bf16:1, {1.000000e+00, 4.000000e+00:1, 0.01568627450980392:1}>>) -> tensor<0x3x!quant.uniform<i8<-2:1>:f32, 2.000000e+00:-1>> {
    %0 = quant.scast %arg0 : tensor<0x3x!quant.uniform<i8<-2:1>:bf16:1, {1.000000e+00, 4.000000e+00:1, 0.01568627450980392:1}>> to tensor<0x3xi8>
    %1 = quant.scast %0 : tensor<0x3xi8> to tensor<0x3x!quant.uniform<i8<-2:1>:f32, 2.000000e+00:-1>>
    return %1 : tensor<0x3x!quant.uniform<i8<-2:1>:f32, 2.000000e+00:-1>>
  }
}
