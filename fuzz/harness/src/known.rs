//! Whether two findings have the same cause, going by their blame alone.

use std::path::PathBuf;

use crate::source::{files_in, is_mlir};
use crate::{Finding, Result, Source};

/// The same blame, or for `PASS on OP, OP`, which only names the ops of a reduced program, the same
/// pass and all ops of one among those of the other.
pub(crate) fn is_same_cause(a: &str, b: &str) -> bool {
    fn parts(blame: &str) -> Option<(&str, Vec<&str>)> {
        blame
            .split_once(" on ")
            .filter(|(pass, _)| !pass.contains(' '))
            .map(|(pass, ops)| (pass, ops.split(", ").collect()))
    }
    let is_within = |few: &[&str], many: &[&str]| few.iter().all(|op| many.contains(op));
    a == b
        || parts(a)
            .zip(parts(b))
            .is_some_and(|(a, b)| a.0 == b.0 && (is_within(&a.1, &b.1) || is_within(&b.1, &a.1)))
}

/// The causes of the findings that should not fail a run.
#[derive(Clone, Debug, Default)]
pub struct KnownCauses(Vec<String>);

impl KnownCauses {
    /// Reads the findings in these files and folders.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut causes = Vec::new();
        for path in files_in(paths, is_mlir)? {
            causes.extend(Finding::parse(&Source::read(&path)?)?.as_ref().map(cause_of));
        }
        Ok(Self(causes))
    }

    /// Whether one of them is the cause of `finding`.
    pub fn contains(&self, finding: &Finding) -> bool {
        let cause = cause_of(finding);
        self.0.iter().any(|known| is_same_cause(known, &cause))
    }
}

/// The name of a finding's cause, which no seed or path changes. A rewrite that is wrong with a guard
/// off is another matter than one that is wrong as it is.
pub(crate) fn cause_of(Finding { blame, disabled_guard, .. }: &Finding) -> String {
    disabled_guard
        .as_ref()
        .map_or_else(|| blame.clone(), |guard| format!("{blame} without {guard}"))
}
