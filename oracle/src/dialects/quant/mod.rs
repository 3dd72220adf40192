//! What the quantization ops and `tf.XlaCallModule` mean, and what quantizing passes promise.
//!
//! A quantized value is held as its storage integers.

mod bounded;
mod call_module;
mod casts;
mod composites;
mod grid;
mod scales;
mod survivors;

pub use casts::{dequantize, quantize};

use passfuzz_engine::passes::quant::{BOUNDED, SURVIVING_STATS};

use crate::{Contract, Semantics};

pub(super) fn register(semantics: &mut Semantics) {
    casts::register(semantics);
    call_module::register(semantics);
    semantics.add_contract(Contract { name: BOUNDED, judge: bounded::judge });
    semantics.add_contract(Contract { name: SURVIVING_STATS, judge: survivors::judge });
}
