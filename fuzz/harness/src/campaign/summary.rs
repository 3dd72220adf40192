//! What a campaign found. It is both the `--json` output and the stored `campaign-*.json`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Checked, Outcome};

/// How many distinct messages are counted apart, so that memory stays flat.
const MOST_MESSAGES: usize = 50;

/// Part `index` of `count`, from 1. It has every `count`th program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn index_at(self, position: u64) -> u64 {
        position.saturating_mul(self.count).saturating_add(self.index - 1)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text
            .split_once('/')
            .and_then(|(i, n)| Some(Self { index: i.parse().ok()?, count: n.parse().ok()? }));
        parsed
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

/// One cause of failures, with the reduced program that stands for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    pub kind: String,
    pub blame: String,
    /// How many programs failed for this cause.
    pub count: u64,
    /// The size of the reduced program.
    pub ops: usize,
    pub file: Option<PathBuf>,
    /// The number of the first program that showed it, and the time until it was reduced.
    pub first_program: u64,
    pub seconds: f64,
    /// Whether `--known` has it, so that it does not fail the run.
    pub known: bool,
    /// The text of the finding's file.
    pub reproducer: String,
    /// The module just before and just after the guilty rewrite.
    pub before: String,
    pub after: String,
}

impl Cause {
    /// The guilty rewrite as a unified diff.
    pub fn diff(&self) -> String {
        similar::TextDiff::from_lines(&self.before, &self.after)
            .unified_diff()
            .context_radius(4)
            .to_string()
    }
}

/// For a rewrite, how often it fired; for a guard, how often its condition held and did not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteCount {
    pub passed: u64,
    pub refused: u64,
}

/// What a campaign found. With no findings, see [`Self::proves_nothing`] before calling it clean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub format: u32,
    /// The flags that decide which programs there are and what is done with them.
    pub settings: String,
    pub shard: Shard,
    /// False if it was interrupted or killed before its limit.
    pub complete: bool,
    pub programs: u64,
    /// The programs with a conclusive trial.
    pub compared: u64,
    /// The programs that the subject altered.
    pub changed: u64,
    /// The programs that are both; only these say anything about the subject.
    pub changed_and_compared: u64,
    pub rewrites: u64,
    pub seconds: f64,
    pub findings: Vec<Cause>,
    /// How many programs the subject declined, by message.
    pub refusals: BTreeMap<String, u64>,
    /// How many programs could not be compared, by reason.
    pub inconclusive: BTreeMap<String, u64>,
    /// How many files or parts of files were passed over, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// What was not generated because the subject does not accept it.
    pub left_out: Vec<String>,
    /// Those that the subject's passes can reach, by name.
    pub steps: BTreeMap<String, SiteCount>,
    pub guards: BTreeMap<String, SiteCount>,
}

/// Adds to the count of `message`.
pub(crate) fn tally(counts: &mut BTreeMap<String, u64>, message: &str, count: u64) {
    let key = if counts.len() < MOST_MESSAGES || counts.contains_key(message) {
        message
    } else {
        "other"
    };
    *counts.entry(key.to_owned()).or_default() += count;
}

impl Summary {
    pub const FORMAT: u32 = 1;

    pub(crate) fn new() -> Self {
        Self { format: Self::FORMAT, ..Self::default() }
    }

    pub(crate) fn count(&mut self, checked: &Checked) {
        let is_compared = match &checked.outcome {
            Outcome::Clean | Outcome::Failed(_) => true,
            Outcome::Inconclusive(reason) => {
                tally(&mut self.inconclusive, reason, 1);
                false
            }
            Outcome::Refused(message) => {
                tally(&mut self.refusals, message, 1);
                false
            }
        };
        self.programs += 1;
        self.compared += u64::from(is_compared);
        self.changed += u64::from(checked.is_changed);
        self.changed_and_compared += u64::from(is_compared && checked.is_changed);
        self.rewrites += checked.rewrites;
    }

    /// Replaces the count for a program that failed among others by what became of it alone.
    pub(crate) fn recount_failure(&mut self, alone: &Checked) {
        for count in [
            &mut self.programs,
            &mut self.compared,
            &mut self.changed,
            &mut self.changed_and_compared,
        ] {
            *count -= 1;
        }
        self.count(alone);
    }

    pub(crate) fn skip(&mut self, reason: &str) {
        tally(&mut self.skipped, reason, 1);
    }

    /// The findings that `--known` does not have.
    pub fn new_findings(&self) -> impl Iterator<Item = &Cause> {
        self.findings.iter().filter(|cause| !cause.known)
    }

    /// Why a campaign says nothing about its subject, if it does not.
    pub fn proves_nothing(&self) -> Option<&'static str> {
        match self {
            Self { compared: 0, .. } => Some("no program could be compared"),
            Self { changed: 0, .. } => Some("the subject changed no program"),
            Self { changed_and_compared: 0, .. } => {
                Some("no program that the subject changed could be compared")
            }
            _ => None,
        }
    }

    pub fn steps_never_fired(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|(_, count)| count.passed == 0).map(|(name, _)| &**name)
    }

    pub fn guards_never_refused(&self) -> impl Iterator<Item = &str> {
        self.guards.iter().filter(|(_, count)| count.refused == 0).map(|(name, _)| &**name)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a summary is plain data") + "\n"
    }
}
