// Some integer ops of MLIR's `math` dialect, in terms of ops that passfuzz knows:
//
//   passfuzz fuzz --semantics examples/math/semantics.mlir --tool 'mlir-opt --canonicalize'

func.func @absi_i8(%x: i8) -> i8 attributes {passfuzz.op = "math.absi"} {
  %zero = arith.constant 0 : i8
  %negated = arith.subi %zero, %x : i8
  %result = arith.maxsi %x, %negated : i8
  return %result : i8
}

func.func @ctpop_i8(%x: i8) -> i8 attributes {passfuzz.op = "math.ctpop"} {
  %width = arith.constant 8 : i64
  %wide = arith.extui %x : i8 to i64
  %count = func.call @count_ones(%wide, %width) : (i64, i64) -> i64
  %result = arith.trunci %count : i64 to i8
  return %result : i8
}

func.func @ctlz_i8(%x: i8) -> i8 attributes {passfuzz.op = "math.ctlz"} {
  %width = arith.constant 8 : i64
  %wide = arith.extui %x : i8 to i64
  %count = func.call @leading_zeros(%wide, %width) : (i64, i64) -> i64
  %result = arith.trunci %count : i64 to i8
  return %result : i8
}

func.func @cttz_i8(%x: i8) -> i8 attributes {passfuzz.op = "math.cttz"} {
  %width = arith.constant 8 : i64
  %wide = arith.extui %x : i8 to i64
  %count = func.call @trailing_zeros(%wide, %width) : (i64, i64) -> i64
  %result = arith.trunci %count : i64 to i8
  return %result : i8
}

func.func @absi_i32(%x: i32) -> i32 attributes {passfuzz.op = "math.absi"} {
  %zero = arith.constant 0 : i32
  %negated = arith.subi %zero, %x : i32
  %result = arith.maxsi %x, %negated : i32
  return %result : i32
}

func.func @ctpop_i32(%x: i32) -> i32 attributes {passfuzz.op = "math.ctpop"} {
  %width = arith.constant 32 : i64
  %wide = arith.extui %x : i32 to i64
  %count = func.call @count_ones(%wide, %width) : (i64, i64) -> i64
  %result = arith.trunci %count : i64 to i32
  return %result : i32
}

func.func @ctlz_i32(%x: i32) -> i32 attributes {passfuzz.op = "math.ctlz"} {
  %width = arith.constant 32 : i64
  %wide = arith.extui %x : i32 to i64
  %count = func.call @leading_zeros(%wide, %width) : (i64, i64) -> i64
  %result = arith.trunci %count : i64 to i32
  return %result : i32
}

func.func @cttz_i32(%x: i32) -> i32 attributes {passfuzz.op = "math.cttz"} {
  %width = arith.constant 32 : i64
  %wide = arith.extui %x : i32 to i64
  %count = func.call @trailing_zeros(%wide, %width) : (i64, i64) -> i64
  %result = arith.trunci %count : i64 to i32
  return %result : i32
}

// A negative power is left out by a precondition, as the op's documentation does not define it.
func.func @ipowi_i32(%base: i32, %power: i32) -> i32 attributes {passfuzz.op = "math.ipowi"} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %is_allowed = arith.cmpi sge, %power, %zero : i32
  cf.assert %is_allowed, "the power is not negative"
  %last:3 = scf.while (%product = %one, %square = %base, %rest = %power) : (i32, i32, i32) -> (i32, i32, i32) {
    %goes_on = arith.cmpi ne, %rest, %zero : i32
    scf.condition(%goes_on) %product, %square, %rest : i32, i32, i32
  } do {
  ^bb0(%product: i32, %square: i32, %rest: i32):
    %is_odd = arith.trunci %rest : i32 to i1
    %factor = arith.select %is_odd, %square, %one : i32
    %next_product = arith.muli %product, %factor : i32
    %next_square = arith.muli %square, %square : i32
    %next_rest = arith.shrui %rest, %one : i32
    scf.yield %next_product, %next_square, %next_rest : i32, i32, i32
  }
  return %last#0 : i32
}

// Clears the lowest set bit until none is left.
func.func private @count_ones(%x: i64, %width: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %last:2 = scf.while (%rest = %x, %count = %zero) : (i64, i64) -> (i64, i64) {
    %goes_on = arith.cmpi ne, %rest, %zero : i64
    scf.condition(%goes_on) %rest, %count : i64, i64
  } do {
  ^bb0(%rest: i64, %count: i64):
    %below = arith.subi %rest, %one : i64
    %cleared = arith.andi %rest, %below : i64
    %next = arith.addi %count, %one : i64
    scf.yield %cleared, %next : i64, i64
  }
  return %last#1 : i64
}

func.func private @leading_zeros(%x: i64, %width: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %last:2 = scf.while (%rest = %x, %count = %width) : (i64, i64) -> (i64, i64) {
    %goes_on = arith.cmpi ne, %rest, %zero : i64
    scf.condition(%goes_on) %rest, %count : i64, i64
  } do {
  ^bb0(%rest: i64, %count: i64):
    %shifted = arith.shrui %rest, %one : i64
    %next = arith.subi %count, %one : i64
    scf.yield %shifted, %next : i64, i64
  }
  return %last#1 : i64
}

// Subtracting one sets exactly the bits below the lowest set one; for zero, all of them.
func.func private @trailing_zeros(%x: i64, %width: i64) -> i64 {
  %one = arith.constant 1 : i64
  %below = arith.subi %x, %one : i64
  %kept = arith.andi %x, %below : i64
  %mask = arith.xori %kept, %below : i64
  %count = func.call @count_ones(%mask, %width) : (i64, i64) -> i64
  %result = arith.minui %count, %width : i64
  return %result : i64
}
