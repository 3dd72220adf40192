// RUN: passfuzz opt %s | FileCheck %s
// RUN: passfuzz opt %s --mlir-print-op-generic | passfuzz opt | FileCheck %s

// CHECK: @per_tensor(!quant.uniform<i8:f32, 5.000000e-01:-3>, !quant.uniform<u8:f16, 2.000000e+00>)
func.func private @per_tensor(!quant.uniform<si8:f32, 0.5:-3>, !quant.uniform<ui8<0:255>:f16, 2.0:0>)

// CHECK: @narrow(tensor<?x!quant.uniform<i4<-7:7>:bf16, 0.0123456789>>)
func.func private @narrow(tensor<?x!quant.uniform<i4<-7:7>:bf16, 0.0123456789>>)

// CHECK: @per_axis(tensor<3x2x!quant.uniform<u32:f64:1, {1.000000e+00:4294967295, 2.500000e-01}>>)
func.func private @per_axis(tensor<3x2x!quant.uniform<u32:f64:1, {1.0:4294967295,0.25}>>)

// Scales by block are only carried along.
// CHECK: @by_block(tensor<2x!quant.uniform<i8:f32:{0:1}, {2.0, 3.0}>>)
func.func private @by_block(tensor<2x!quant.uniform<i8:f32:{0:1}, {2.0, 3.0}>>)

// CHECK: "quantfork.stats"
func.func @old_name(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
