//! Finds out whether a compiler pass keeps the meaning of every program.
//!
//! A [`Toolkit`] holds the dialects, passes, semantics and generators to use. A [`Campaign`] tries a
//! [`Subject`] on many generated programs, and a [`Checker`] on one.
//!
//! ```
//! use passfuzz::{Campaign, Subject, Toolkit};
//!
//! let toolkit = Toolkit::builtin();
//! let subject = Subject::pipeline(&toolkit, "canonicalize,cse")?;
//! let summary = Campaign { runs: Some(50), ..Campaign::new(&toolkit, Some(subject)) }.run(&mut ())?;
//! assert!(summary.compared > 0 && summary.findings.is_empty());
//! # Ok::<(), passfuzz::Error>(())
//! ```
//!
//! To add a dialect or a pass, register it with the toolkit's parts, as the built-in ones are. The
//! same toolkit then serves [`targets`] under cargo-fuzz, and [`cli::main`] as a command line.

mod campaign;
mod checker;
pub mod cli;
mod error;
mod finding;
mod foreign;
mod interrupt;
mod known;
mod outside;
mod panics;
mod passes;
mod reduce;
mod report;
mod selftest;
mod source;
mod store;
mod subject;
pub mod targets;
mod toolkit;

pub use campaign::{Campaign, Cause, Listener, Shard, SiteCount, Summary};
pub use checker::{CheckOptions, Checked, Checker, Fault, Granularity, Outcome};
pub use error::{Error, Result};
pub use finding::Finding;
pub use known::KnownCauses;
pub use outside::Outside;
pub use passfuzz_engine as engine;
pub use passfuzz_generate as generate;
pub use passfuzz_oracle as oracle;
pub use source::Source;
pub use subject::Subject;
pub use toolkit::Toolkit;
