//! Every pass, alone and in random pipelines, on the programs that suit it.

#![cfg_attr(not(test), no_main)]

use passfuzz::{Toolkit, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::run(Toolkit::builtin, "passes", bytes));
