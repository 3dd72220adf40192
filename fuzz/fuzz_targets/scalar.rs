//! The passes that suit programs of integers, floats and control flow.

#![cfg_attr(not(test), no_main)]

use passfuzz::{Toolkit, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::run(Toolkit::builtin, "scalar", bytes));
