//! `passfuzz report`.

use std::path::PathBuf;

use super::Status;
use super::arguments::VerdictArgs;
use super::terminal::{Terminal, note};
use crate::{Result, Toolkit};

/// Merge campaigns, and write report.html, junit.xml and report.sarif
#[derive(clap::Args)]
#[command(
    after_help = "Exits 1 if there is a new finding, and else 3 if a shard is missing, repeated or unfinished.

Example:
  passfuzz report shard-* --known known-bugs --out report"
)]
pub(super) struct Report {
    /// Folders that `fuzz --out` wrote to
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to write to [default: the first DIR]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verdict: VerdictArgs,
}

impl Report {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        let report = crate::report::Report::read(&self.folders, &self.verdict.known()?)?;
        let terminal = Terminal::new(self.verdict.json);
        for path in report.write(toolkit, self.out.as_ref().unwrap_or(&self.folders[0]))? {
            terminal.say(&format!("wrote {}", path.display()));
        }
        report.problems.iter().for_each(|problem| note(format_args!("warning: {problem}")));
        terminal.conclude(&report.summary, report.proves_nothing())
    }
}
