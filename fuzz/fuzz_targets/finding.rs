//! Any text gives a finding or an error, never a panic.

#![cfg_attr(not(test), no_main)]

use passfuzz::{Toolkit, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::run(Toolkit::builtin, "finding", bytes));
