//! The merged result of campaigns, written for people and for CI services.

mod graph;
mod html;
mod junit;
mod merge;
mod sarif;

use std::path::{Path, PathBuf};

use crate::finding::quoted;
use crate::{Cause, Finding, Result, Summary, Toolkit, store};

#[derive(Default)]
pub(crate) struct Report {
    /// The sum of the campaigns, with one entry for each cause.
    pub summary: Summary,
    /// The finding of each cause.
    findings: Vec<Finding>,
    /// The counts of each campaign, over all its shards.
    campaigns: Vec<Summary>,
    shards: Vec<Summary>,
    /// Missing, repeated and unfinished shards.
    pub problems: Vec<String>,
}

impl Report {
    /// Why the campaigns do not show that all is well, even with no finding.
    pub fn proves_nothing(&self) -> Option<&'static str> {
        let shards =
            (!self.problems.is_empty()).then_some("shards are missing, repeated or unfinished");
        shards.or_else(|| self.campaigns.iter().find_map(Summary::proves_nothing))
    }

    fn causes(&self) -> impl Iterator<Item = (&Cause, &Finding)> {
        self.summary.findings.iter().zip(&self.findings)
    }

    /// Writes the three reports, and gives their paths.
    pub fn write(&self, toolkit: &Toolkit, folder: &Path) -> Result<Vec<PathBuf>> {
        store::prepare(folder)?;
        let files = [
            ("report.html", html::render(self, toolkit)),
            ("junit.xml", junit::render(self)),
            ("report.sarif", sarif::render(self)),
        ];
        files
            .into_iter()
            .map(|(name, text)| {
                store::replace(&folder.join(name), text.as_bytes()).map(|()| folder.join(name))
            })
            .collect()
    }
}

/// The command that replays a cause.
fn command(cause: &Cause, finding: &Finding) -> String {
    let file =
        cause.file.as_ref().map_or("FILE".to_owned(), |file| quoted(&file.to_string_lossy()));
    finding.command(&file)
}

/// A few lines of plain text about a cause.
fn explanation(cause: &Cause, finding: &Finding) -> String {
    let input = finding.input().map(|input| format!("input: {input}\n")).unwrap_or_default();
    format!(
        "{input}expected: {}\nactual: {}\nreplay: {}",
        finding.expected,
        finding.actual,
        command(cause, finding)
    )
}
