//! Makes valid programs, with inputs on which they are defined, from any bytes.
//!
//! A [`Generator`] runs each op on the program's inputs as it adds it, and takes back what is
//! undefined there. So nothing needs wrapping for safety: code that those inputs do not reach may
//! divide by zero, which is what shows a pass that hoists it.

mod choices;
pub mod dialects;
mod edit;
mod emit;
mod generator;
mod inputs;
mod literals;
mod profile;
mod regions;
mod scope;
mod vocabulary;

pub use choices::Choices;
pub use edit::{Edit, Editor, Size};
pub use generator::{Generator, LANES, Lanes, Program, Settings, Workspace, bytes_for};
pub use inputs::search_inputs;
pub use profile::{Catalog, Production, Profile};
pub use regions::Body;
pub use vocabulary::{Feature, Vocabulary};

/// What the generator of a dialect usually needs.
pub mod prelude {
    pub use passfuzz_engine::define::OpDef;
    pub use passfuzz_engine::ir::*;
    pub use passfuzz_engine::num::{Float, FloatKind, Int, ScalarType};
    pub use passfuzz_oracle::Val;

    pub use crate::{
        Body, Catalog, Choices, Generator, LANES, Lanes, Production, Profile, productions,
    };
}
