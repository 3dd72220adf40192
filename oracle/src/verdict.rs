//! What the oracle concludes.

use std::fmt;

use crate::{Input, StopKind};

/// The kind of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    WrongResult,
    /// New poison, undefined behaviour or an error.
    NewUndefined,
    Race,
    Hang,
    Dominance,
    Order,
    InvalidIr,
    Crash,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::WrongResult,
        Self::NewUndefined,
        Self::Race,
        Self::Hang,
        Self::Dominance,
        Self::Order,
        Self::InvalidIr,
        Self::Crash,
    ];

    pub fn name(self) -> &'static str {
        [
            "wrong-result",
            "new-undefined",
            "race",
            "hang",
            "dominance",
            "order",
            "invalid-ir",
            "crash",
        ][self as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Evidence that the new program is wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: Kind,
    /// The input that shows it; `None` where no run is needed.
    pub input: Option<Input>,
    pub expected: String,
    pub actual: String,
}

impl Failure {
    /// A failure that needs no run.
    pub fn without_input(kind: Kind, actual: impl Into<String>) -> Self {
        Self { kind, input: None, expected: "valid IR".to_owned(), actual: actual.into() }
    }
}

/// Why a trial compared nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reason {
    /// There was no function to run, or no arguments could be made for one.
    NoInput,
    /// The old program's results and effects allow anything.
    Unconstrained,
    /// The name of the [`StopKind`] that ended the old run.
    OldStopped(&'static str),
    NewStopped(&'static str),
    /// The name of an op with no semantics, and the detail if it has some but not for this case.
    Unsupported(String),
    EntryMissing,
    SignatureChanged,
}

impl Reason {
    pub(crate) fn of_stop(stop: &crate::Stop, ir: &passfuzz_engine::ir::Ir, is_old: bool) -> Self {
        match stop.kind {
            StopKind::Unsupported if stop.reason.is_empty() => {
                Self::Unsupported(ir.name(stop.op).to_owned())
            }
            StopKind::Unsupported => {
                Self::Unsupported(format!("{} ({})", ir.name(stop.op), stop.reason))
            }
            kind if is_old => Self::OldStopped(kind.name()),
            kind => Self::NewStopped(kind.name()),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoInput => f.write_str("there is no public function whose arguments we can make"),
            Self::Unconstrained => f.write_str("the old program has no defined result or effect"),
            Self::OldStopped(why) => write!(f, "the old program stopped: {why}"),
            Self::NewStopped(why) => write!(f, "the new program stopped: {why}"),
            Self::Unsupported(what) => write!(f, "no semantics for {what}"),
            Self::EntryMissing => f.write_str("the new program lacks the entry function"),
            Self::SignatureChanged => f.write_str("the entry function has another type now"),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// No trial failed, and this many, at least one, compared something defined.
    Refines(usize),
    /// No trial failed, and none compared anything; with the most telling reason.
    Inconclusive(Reason),
    Fails(Box<Failure>),
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Fails(Box::new(failure))
    }
}

impl Verdict {
    /// The verdict on the trials of both.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (fails @ Self::Fails(_), _) | (_, fails @ Self::Fails(_)) => fails,
            (Self::Refines(a), Self::Refines(b)) => Self::Refines(a + b),
            (Self::Inconclusive(a), Self::Inconclusive(b)) => Self::Inconclusive(a.max(b)),
            (refines @ Self::Refines(_), _) | (_, refines) => refines,
        }
    }
}
