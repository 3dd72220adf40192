//! The passes that suit the `toy` profile.

#![cfg_attr(not(test), no_main)]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| passfuzz::targets::run(
    passfuzz_toy::toolkit,
    "toy",
    bytes
));
