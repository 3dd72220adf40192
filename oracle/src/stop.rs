//! Why a run gave no results.

use std::borrow::Cow;

use passfuzz_engine::ir::{Ir, Op};

/// The outcome of running a piece of a program. The error is boxed to keep the usual path small.
pub type Step<T = ()> = Result<T, Box<Stop>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    UndefinedBehaviour,
    /// An error that the op's meaning includes, such as a failed assertion.
    Error,
    /// Two conflicting effects with no order between them.
    Race,
    OutOfFuel,
    /// Behaviour on which MLIR's own passes disagree.
    Contested,
    /// Control depends on a value that the program leaves free.
    Undecided,
    /// An op, type or attribute that has no semantics here.
    Unsupported,
    /// More depth or memory than the interpreter allows.
    Limit,
}

impl StopKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::UndefinedBehaviour => "undefined behaviour",
            Self::Error => "error",
            Self::Race => "race",
            Self::OutOfFuel => "out of fuel",
            Self::Contested => "contested behaviour",
            Self::Undecided => "undecided value",
            Self::Unsupported => "no semantics",
            Self::Limit => "over a limit",
        }
    }

    /// Ends the run at `op`.
    #[cold]
    pub fn at<T>(self, op: Op, reason: impl Into<Cow<'static, str>>) -> Step<T> {
        Err(Box::new(Stop { kind: self, op, reason: reason.into() }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub kind: StopKind,
    pub op: Op,
    pub reason: Cow<'static, str>,
}

impl Stop {
    /// One line for a person. `ir` is the module that was run.
    pub fn describe(&self, ir: &Ir) -> String {
        let separator = if self.reason.is_empty() { "" } else { ": " };
        format!("{} in {}{separator}{}", self.kind.name(), ir.name(self.op), self.reason)
    }
}
