// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.invariant-slot
// pipeline: canonicalize
// disabled-guard: stablehlo.rotating-slots
// entry: @main
// argument: dense<3> : tensor<i8>
// argument: dense<0> : tensor<i8>
// argument: dense<0> : tensor<1x1x1xi8>
// argument: dense<12> : tensor<1x1x1xi8>
// argument: dense<3> : tensor<i8>
// expected: dense<[[[12]]]> : tensor<1x1x1xi8>
// actual: dense<[[[0]]]> : tensor<1x1x1xi8>
// RUN: passfuzz replay %s --disable-guard stablehlo.rotating-slots
module {
  func.func @main(%arg0: tensor<i8>, %arg1: tensor<i8>, %arg2: tensor<1x1x1xi8>, %arg3: tensor<1x1x1xi8>, %arg4: tensor<i8>) -> tensor<1x1x1xi8> {
    %0:3 = stablehlo.while(%arg5 = %arg2, %arg6 = %arg3, %arg7 = %arg1) : tensor<1x1x1xi8>, tensor<1x1x1xi8>, tensor<i8>
    cond {
      %1 = stablehlo.compare LT, %arg7, %arg0 : (tensor<i8>, tensor<i8>) -> tensor<i1>
      stablehlo.return %1 : tensor<i1>
    } do {
      stablehlo.return %arg6, %arg6, %arg4 : tensor<1x1x1xi8>, tensor<1x1x1xi8>, tensor<i8>
    }
    return %0#0 : tensor<1x1x1xi8>
  }
}
