//! Errors about a program, tied to a place in its text.

use std::fmt;

/// Which rule a program breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    Syntax,
    /// A use that its definition does not dominate.
    Dominance,
    /// A use above its definition in a graph that must be sorted.
    Order,
    /// Any other rule of the verifier.
    Invalid,
}

/// An error from the parser, the verifier or a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub violation: Violation,
    /// A byte offset into the text that was parsed; `None` for an op that was built.
    pub offset: Option<u32>,
    pub message: Box<str>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// `"; did you mean 'cse'?"` if one of `known` is close to `name`, and otherwise nothing.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    known
        .into_iter()
        .map(|candidate| (strsim::normalized_damerau_levenshtein(name, candidate), candidate))
        .filter(|(similarity, _)| *similarity > 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, best)| format!("; did you mean '{best}'?"))
}

/// Returns a formatted `Err(String)` from a verifier unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    }};
}
