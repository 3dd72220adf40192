//! A generated program prints, in both forms, as text that reads back the same.

#![cfg_attr(not(test), no_main)]

use passfuzz::{Toolkit, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::run(Toolkit::builtin, "round_trip", bytes));
