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
//! A checker also judges what something else has made of a program:
//!
//! ```
//! use passfuzz::generate::Program;
//! use passfuzz::oracle::{Kind, Verdict};
//! use passfuzz::{CheckOptions, Checker, Source, Toolkit};
//!
//! let text = "func.func @half(%x: i8) -> i8 {
//!   %one = arith.constant 1 : i8
//!   %half = arith.shrsi %x, %one : i8
//!   return %half : i8
//! }";
//! let toolkit = Toolkit::builtin();
//! let ir = Source::new("old", text).load(&toolkit.registry, None)?;
//! let new = Source::new("new", text.replace("shrsi", "shrui"));
//! let new = new.load(&toolkit.registry, Some(ir.context()))?;
//! let old = Program { inputs: toolkit.inputs_for(&[&ir, &new], 100), ir };
//! let verdict = Checker::new(&toolkit, CheckOptions::default()).compare(&old, &new);
//! assert!(matches!(verdict, Verdict::Fails(failure) if failure.kind == Kind::WrongResult));
//! # Ok::<(), passfuzz::Error>(())
//! ```
//!
//! To add a pass or a dialect, register it with the toolkit's parts, as the built-in ones are. This
//! pass takes every `maxsi` for its first operand, and a campaign names the step:
//!
//! ```
//! use passfuzz::engine::dialects::arith;
//! use passfuzz::engine::prelude::*;
//! use passfuzz::{Campaign, Subject, Toolkit};
//!
//! static DROP_MAX: Pass = Pass::new("drop-max", "erases each maximum", |rewriter, root, _| {
//!     let maxima = rewriter.descendants(root).filter(|&op| rewriter.is(op, &arith::MAXSI));
//!     for op in maxima.collect::<Vec<_>>() {
//!         let first = rewriter.operand(op, 0);
//!         rewriter.replace_op(op, &[first]);
//!         rewriter.commit(step!("drop-max.first", "a maximum is its first operand"))?;
//!     }
//!     Ok(())
//! });
//!
//! let mut toolkit = Toolkit::builtin();
//! toolkit.registry.add_pass(&DROP_MAX);
//! let subject = Subject::pipeline(&toolkit, "drop-max")?;
//! let summary = Campaign { runs: Some(200), ..Campaign::new(&toolkit, Some(subject)) }.run(&mut ())?;
//! assert_eq!(summary.findings[0].blame, "drop-max.first");
//! # Ok::<(), passfuzz::Error>(())
//! ```
//!
//! The same toolkit serves [`targets`] under cargo-fuzz, and [`cli::main`] as a command line.

mod campaign;
mod checker;
pub mod cli;
mod error;
mod finding;
mod foreign;
mod input;
mod interrupt;
mod known;
mod outside;
mod panics;
mod passes;
mod reduce;
mod report;
mod selftest;
mod slice;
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
