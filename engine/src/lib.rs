//! An MLIR-style compiler core: the IR, its text format, a verifier, a rewriter whose every step
//! can be observed, a pass manager, and the built-in dialects and passes.
//!
//! ```
//! use passfuzz_engine::{Registry, text};
//!
//! let source = "func.func @twice(%x: i8) -> i8 { %y = arith.addi %x, %x : i8  return %y : i8 }";
//! let ir = text::parse(&Registry::builtin(), source)?;
//! passfuzz_engine::verify(&ir)?;
//! assert!(ir.to_string().contains("%0 = arith.addi %arg0, %arg0 : i8"));
//! # Ok::<(), passfuzz_engine::Diagnostic>(())
//! ```

pub mod analysis;
pub mod define;
mod diagnostic;
pub mod dialects;
pub mod ir;
pub mod num;
pub mod pass;
pub mod passes;
pub mod piecewise;
pub mod pipeline;
mod registry;
pub mod rewrite;
pub mod tensor;
pub mod text;
mod verifier;

pub use diagnostic::{Diagnostic, Violation, did_you_mean};
pub use registry::{Dialect, Registry};
pub use verifier::{verify, verify_structure};

#[doc(hidden)]
pub use inventory;

/// What a dialect or a pass usually needs.
pub mod prelude {
    pub use crate::analysis::SymbolTable;
    pub use crate::define::*;
    pub use crate::ir::*;
    pub use crate::num::{Float, FloatKind, Int, ScalarType, Signedness};
    pub use crate::pass::{Pass, PassError, PassOption, PassOptions, PassResult};
    pub use crate::rewrite::{Folded, Folder, Pattern, Rewriter};
    pub use crate::text::{ParseResult, Parser, Printer};
    pub use crate::{Dialect, Registry, ensure, folders, guard, ops, patterns, step};
}
