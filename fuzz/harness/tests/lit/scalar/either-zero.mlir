// A zero whose sign is free is still a zero after a bitcast.
// RUN: sed 's/return %cast/return %minus/' %s > %t && passfuzz check %s %t
// RUN: sed 's/return %cast/return %one/' %s > %t && exits 1 passfuzz check %s %t

func.func @main() -> bf16 {
  %plus = arith.constant 0.0 : f16
  %negated = arith.negf %plus : f16
  %either = arith.maxnumf %plus, %negated : f16
  %cast = arith.bitcast %either : f16 to bf16
  %minus = arith.constant -0.0 : bf16
  %one = arith.constant 1.0 : bf16
  return %cast : bf16
}
