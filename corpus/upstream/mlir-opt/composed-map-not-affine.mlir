// passfuzz finding, format 1
// kind: invalid-ir
// blame: canonicalize: non-affine expression: right operand of ceildiv has to be either a constant or symbolic
// tool: mlir-opt-22 --canonicalize
// expected: valid IR
// actual: non-affine expression: right operand of ceildiv has to be either a constant or symbolic
// RUN: passfuzz replay %s --tool 'mlir-opt-22 --canonicalize'
//
// Version: mlir-opt 22.1.8.
// Why it is wrong: Composition turns a symbol into a dimension where only a symbol is allowed.
// Confirmed: mlir-opt accepts the input, and cannot read its own output.
// Status: We have not searched for a report.
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: index, %arg3: index) -> index {
    %0 = scf.for %arg4 = %arg0 to %arg2 step %arg3 iter_args(%arg5 = %arg1) -> (index) {
      %1 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg5)[%arg5]
      %2 = affine.min affine_map<()[s0] -> (2 ceildiv s0)>()[%1]
      scf.yield %2 : index
    }
    return %0 : index
  }
}
