// The minimum of a signalling NaN may be NaN, but that of a quiet one may not.
// RUN: sed 's/return %least/return %nan/' %s > %t
// RUN: exits 3 passfuzz check %s %t --arg '0x7C01 : f16'
// RUN: exits 1 passfuzz check %s %t --arg '0x7E00 : f16'

func.func @main(%nan: f16) -> f16 {
  %zero = arith.constant 0.0 : f16
  %least = arith.minnumf %nan, %zero : f16
  return %least : f16
}
