// passfuzz finding, format 1
// kind: wrong-result
// blame: stablehlo.convert-of-convert
// pipeline: canonicalize
// disabled-guard: stablehlo.lossy-conversion
// entry: @main
// argument: dense<-18463> : tensor<1x1x1xi16>
// expected: dense<[[[-31]]]> : tensor<1x1x1xi16>
// actual: dense<[[[-18463]]]> : tensor<1x1x1xi16>
// RUN: passfuzz replay %s --disable-guard stablehlo.lossy-conversion
module {
  func.func @main(%arg0: tensor<1x1x1xi16>) -> tensor<1x1x1xi16> {
    %0 = stablehlo.convert %arg0 : (tensor<1x1x1xi16>) -> tensor<1x1x1xi8>
    %1 = stablehlo.convert %0 : (tensor<1x1x1xi8>) -> tensor<1x1x1xi16>
    return %1 : tensor<1x1x1xi16>
  }
}
