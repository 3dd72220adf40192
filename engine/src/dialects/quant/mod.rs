//! Quantized types and their casts, in MLIR's `quant` dialect and in TensorFlow's copies of it, and
//! `tf.XlaCallModule`, in which TensorFlow's quantizer keeps StableHLO.

pub mod call_module;
mod canonicalize;
pub mod copies;
mod ops;
mod types;

pub use ops::*;
pub use types::{Parameters, UNIFORM, Uniform};

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect { types: &[&UNIFORM], ..Dialect::new("quant", &[OPS]) };
static COPIES: Dialect =
    Dialect { aliases: &["quantfork"], ..Dialect::new("quantization", &[copies::OPS]) };
static CALL_MODULE: Dialect = Dialect::new("tf", &[call_module::OPS]);

pub(super) fn register(registry: &mut Registry) {
    for dialect in [&DIALECT, &COPIES, &CALL_MODULE] {
        registry.add_dialect(dialect);
    }
    registry.add_patterns(canonicalize::PATTERNS);
}
