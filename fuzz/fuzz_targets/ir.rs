//! Passes on inputs that are MLIR text, so that real programs can be seeds.

#![cfg_attr(not(test), no_main)]

use passfuzz::{Toolkit, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::run(Toolkit::builtin, "ir", bytes));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    targets::mutate(Toolkit::builtin, data, size, max_size, seed)
});
