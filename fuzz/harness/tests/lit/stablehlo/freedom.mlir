// Each RUN line edits this file and checks the edit: 0 is accepted, 1 a finding, 3 inconclusive.
// RUN: sed 's/reduce(%x/reduce(%backwards/' %s > %t && passfuzz check %s %t --entry sum --arg 'dense<[1.0e8, 1.0, -1.0e8, 3.0]>'
// RUN: sed 's/dense<0.0>/dense<1.0>/' %s > %t && exits 1 passfuzz check %s %t --entry sum --arg 'dense<[1.0, 2.0, 3.0, 4.0]>'
// RUN: sed 's/return %ordered#1/return %payload/' %s > %t && exits 3 passfuzz check %s %t --entry ties --arg 'dense<[5, 5]>'
// RUN: sed 's/return %ordered#1/return %payload/' %s > %t && exits 1 passfuzz check %s %t --entry ties --arg 'dense<[5, 4]>'
// RUN: sed 's/return %quotient/return %n/' %s > %t && exits 3 passfuzz check %s %t --entry divide --arg 'dense<7>' --arg 'dense<0>'
// RUN: sed 's/return %quotient/return %n/' %s > %t && exits 1 passfuzz check %s %t --entry divide --arg 'dense<7>' --arg 'dense<2>'

func.func @sum(%x: tensor<4xf32>) -> tensor<f32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %backwards = stablehlo.reverse %x, dims = [0] : tensor<4xf32>
  %r = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @ties(%keys: tensor<2xi32>) -> tensor<2xi32> {
  %payload = stablehlo.iota dim = 0 : tensor<2xi32>
  %ordered:2 = "stablehlo.sort"(%keys, %payload) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  return %ordered#1 : tensor<2xi32>
}

func.func @divide(%n: tensor<i32>, %d: tensor<i32>) -> tensor<i32> {
  %quotient = stablehlo.divide %n, %d : tensor<i32>
  return %quotient : tensor<i32>
}
