//! `passfuzz replay`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use passfuzz_generate::Program;

use super::Status;
use super::arguments::{OracleArgs, SubjectArgs};
use super::check::{check_patiently, explain};
use super::terminal::Terminal;

use crate::error::bail;
use crate::reduce::Case;
use crate::source::files_in;
use crate::{
    Cause, CheckOptions, Checker, Finding, Listener, Result, Source, Subject, Summary, Toolkit,
    interrupt,
};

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
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    oracle: OracleArgs,
}

/// What a file on the command line holds.
pub(super) struct Loaded {
    pub program: Program,
    /// The pipeline of ours that the file names.
    pub subject: Option<Subject>,
    pub finding: Option<Finding>,
}

impl Loaded {
    /// Reads a finding, a cargo-fuzz artifact, or plain MLIR, which gets no inputs.
    pub fn read(toolkit: &Toolkit, path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        Ok(match Finding::parse(&source)? {
            Some(finding) => Self {
                program: finding.load(toolkit, &source)?,
                subject: finding.own_subject(toolkit)?,
                finding: Some(finding),
            },
            None => {
                let program =
                    Program { ir: source.load(&toolkit.registry, None)?, inputs: Vec::new() };
                Self { program, subject: None, finding: None }
            }
        })
    }

    /// `options` with the finding's contract, unless they have their own.
    pub fn options(&self, toolkit: &Toolkit, options: CheckOptions) -> Result<CheckOptions> {
        let recorded = self.finding.as_ref().and_then(|finding| finding.contract.as_ref());
        let recorded = recorded.map(|name| toolkit.contract(name)).transpose()?.flatten();
        Ok(CheckOptions { contract: options.contract.or(recorded), ..options })
    }
}

impl Replay {
    pub fn run(self, toolkit: Toolkit) -> Result<Status> {
        interrupt::listen();
        let (start, given) = (Instant::now(), self.subject.subject(&toolkit)?);
        let (mut summary, mut terminal) =
            (Summary { complete: true, ..Summary::new() }, Terminal::new(self.json));
        for path in files_in(&self.paths, "mlir")? {
            if interrupt::is_requested() {
                return Err(crate::Error::Interrupted);
            }
            let loaded = Loaded::read(&toolkit, &path)?;
            let options = loaded.options(&toolkit, self.oracle.options(&toolkit)?)?;
            let Loaded { mut program, subject, finding } = loaded;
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
                Checker::new(&toolkit, options).check(&subject, program)
            };
            let (checked, options) = check_patiently(options, self.oracle.fuel, &program, check)?;
            summary.count(&checked);
            if let Some(fault) = checked.outcome.fault().cloned() {
                let (finding, cause) =
                    explain(&toolkit, options, Case { program, subject, fault })?;
                let cause = Cause { file: Some(path), ..cause };
                terminal.finding(&finding, &cause);
                summary.findings.push(cause);
            }
        }
        summary.seconds = start.elapsed().as_secs_f64();
        terminal
            .conclude(&summary, (summary.compared == 0).then_some("no finding could be compared"))
    }
}
