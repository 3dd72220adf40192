//! `passfuzz reduce`.

use std::io::Write;
use std::path::{Path, PathBuf};

use passfuzz_generate::{Program, Size};

use super::Status;
use super::arguments::{InputArgs, OracleArgs, SubjectArgs};
use super::check::check_patiently;
use super::replay::Loaded;
use super::terminal::{Progress, note};
use crate::error::bail;
use crate::reduce::Case;
use crate::{Checker, Finding, Outcome, Result, Toolkit, interrupt, store};

/// Shrink a failing program; Ctrl-C keeps the best so far
#[derive(clap::Args)]
#[command(after_help = "Examples:
  passfuzz reduce big.mlir --tool 'mlir-opt --canonicalize' -o small.mlir
  passfuzz reduce fuzz/artifacts/passes/crash-1f3a -o corpus/regressions/fold.mlir
  passfuzz reduce big.mlir --test ./still-fails.sh")]
pub(super) struct Reduce {
    /// An MLIR file, a finding or a cargo-fuzz artifact
    file: PathBuf,
    /// The file to write
    #[arg(short = 'o', long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    oracle: OracleArgs,
}

impl Reduce {
    pub fn run(self, toolkit: Toolkit) -> Result<Status> {
        interrupt::listen();
        let loaded = Loaded::read(&toolkit, &self.file)?;
        let options = loaded.options(&toolkit, self.oracle.options(&toolkit)?)?;
        let Loaded { mut program, subject, .. } = loaded;
        if program.inputs.is_empty() || !self.input.arguments.is_empty() {
            program.inputs = self.input.inputs(&toolkit, &[&program.ir])?;
        }
        let (before, mut progress) = (Size::of(&program).ops, Progress::new());
        let mut on_progress = move |ops| progress.update(format!("{before} ops, now {ops}"));
        let Some(subject) = self.subject.subject(&toolkit)?.or(subject) else {
            bail!("say what fails on it, with --pipeline, --tool, --tensorflow or --test");
        };
        let check =
            |options, program: &Program| Checker::new(&toolkit, options).check(&subject, program);
        let (checked, options) = check_patiently(options, self.oracle.fuel, &program, check)?;
        let fault = match checked.outcome {
            Outcome::Failed(fault) => *fault,
            Outcome::Clean => bail!(
                "there is nothing to reduce: the subject does not fail on {}",
                self.file.display()
            ),
            Outcome::Inconclusive(why) | Outcome::Refused(why) => {
                bail!("there is nothing to reduce: {why}")
            }
        };
        let case = Case { program, subject, fault }
            .reduce(&mut Checker::new(&toolkit, options), &mut on_progress)?;
        drop(on_progress);
        let finding =
            Finding::new(case.subject.spelling(), &options, &case.program.ir, &case.fault);
        self.finish(before, &case.program, &finding.to_string())
    }

    fn finish(&self, before: usize, reduced: &Program, text: &str) -> Result<Status> {
        if self.output == Path::new("-") {
            std::io::stdout().write_all(text.as_bytes())?;
        } else {
            // The work is not lost with the file.
            store::replace(&self.output, text.as_bytes()).inspect_err(|_| note(text))?;
        }
        note(format_args!("reduced {before} ops to {}", Size::of(reduced).ops));
        if interrupt::is_requested() { Err(crate::Error::Interrupted) } else { Ok(Status::Clean) }
    }
}
