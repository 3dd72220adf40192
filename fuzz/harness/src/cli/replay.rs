//! `passfuzz replay`.

use std::path::PathBuf;
use std::time::Instant;

use passfuzz_generate::Program;

use super::Status;
use super::arguments::{OracleArgs, SubjectArgs, VerdictArgs};
use super::loaded::{Loaded, target_of};
use super::patience::{check_patiently, explain};
use super::terminal::{Terminal, note};
use crate::error::bail;
use crate::reduce::Case;
use crate::source::{files_in, is_mlir};
use crate::{Cause, Checker, Outcome, Result, Summary, Toolkit, interrupt};

/// Run findings again; exit 1 if one still fails
#[derive(clap::Args)]
#[command(
    after_help = "A file never decides which command is run: findings of an outside tool are skipped unless you name one.

Examples:
  passfuzz replay corpus
  passfuzz replay passfuzz-out --tool 'build/bin/mlir-opt --canonicalize'"
)]
pub(super) struct Replay {
    /// Findings, folders of them, or cargo-fuzz artifacts
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The cargo-fuzz target that the files are inputs of [default: the name of their folder]
    #[arg(long)]
    target: Option<String>,
    #[command(flatten)]
    verdict: VerdictArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    oracle: OracleArgs,
}

impl Replay {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        interrupt::listen();
        let (start, given) = (Instant::now(), self.subject.subject(toolkit)?);
        let (mut summary, terminal) =
            (Summary { complete: true, ..Summary::new() }, Terminal::new(self.verdict.json));
        let (known, mut is_settled) = (self.verdict.known()?, false);
        // The inputs of these targets are seldom programs, and what they test is no pass.
        let has_program = |target: &str| !matches!(target, "parser" | "finding");
        let is_wanted = |path: &std::path::Path| {
            is_mlir(path)
                || self.target.as_deref().or(target_of(toolkit, path)).is_some_and(has_program)
        };
        for path in files_in(&self.paths, is_wanted)? {
            if interrupt::is_requested() {
                return Err(crate::Error::Interrupted);
            }
            let loaded = Loaded::read(toolkit, &path, self.target.as_deref(), given.as_ref())?;
            let options = loaded.options(self.oracle.options(toolkit)?)?;
            let Loaded { toolkit, mut program, subject, finding } = loaded;
            let toolkit = &*toolkit;
            let Some(subject) = given.clone().or(subject) else {
                match finding {
                    Some(finding) => summary
                        .skip(&format!("made with an outside tool; give --{}", finding.subject.0)),
                    None => bail!(
                        "{} is no finding, so it needs a subject such as --pipeline",
                        path.display()
                    ),
                }
                continue;
            };
            if program.inputs.is_empty() {
                program.inputs = toolkit.inputs_for(&[&program.ir], 64);
            }
            let check = |options, program: &Program| {
                Checker::new(toolkit, options).check(&subject, program)
            };
            let (checked, options) = check_patiently(options, self.oracle.fuel, &program, check)?;
            summary.count(&checked);
            // That our own passes now refuse a program, or leave it valid, can be all there is to see.
            let needs_no_run = finding.is_some_and(|finding| finding.entry.is_none());
            is_settled |= subject.as_outside().is_none()
                && (needs_no_run || matches!(checked.outcome, Outcome::Refused(_)));
            if let Outcome::Inconclusive(reason) = &checked.outcome
                && !needs_no_run
            {
                note(format_args!("warning: {} was not compared: {reason}", path.display()));
            }
            if let Some(fault) = checked.outcome.fault().cloned() {
                let (finding, cause) = explain(toolkit, options, Case { program, subject, fault })?;
                let cause = Cause { file: Some(path), known: known.contains(&finding), ..cause };
                terminal.show_finding(&finding, &cause);
                summary.findings.push(cause);
            }
        }
        summary.seconds = start.elapsed().as_secs_f64();
        terminal.conclude(
            &summary,
            (summary.compared == 0 && !is_settled).then_some("no finding could be compared"),
        )
    }
}
