//! `passfuzz reduce`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use passfuzz_generate::{Program, Size};

use super::Status;
use super::arguments::{InputArgs, OracleArgs, SubjectArgs};
use super::loaded::Loaded;
use super::patience::check_patiently;
use super::terminal::{Progress, note};

use crate::error::bail;
use crate::outside::process;
use crate::reduce::{Case, Reducer, Test};
use crate::{Checker, Error, Finding, Outcome, Result, Toolkit, interrupt, store};

/// Shrink a failing program; Ctrl-C keeps the best so far
#[derive(clap::Args)]
#[command(after_help = "Examples:
  passfuzz reduce big.mlir --tool 'mlir-opt --canonicalize' -o small.mlir
  passfuzz reduce fuzz/artifacts/passes/crash-1f3a -o corpus/regressions/fold.mlir
  passfuzz reduce big.mlir --test ./still-fails.sh")]
pub(super) struct Reduce {
    /// An MLIR file, a finding or a cargo-fuzz artifact
    file: PathBuf,
    /// A command that gets the path of each candidate, and exits 0 while it is still interesting
    #[arg(long, value_name = "COMMAND", conflicts_with = "subject")]
    test: Option<String>,
    /// The cargo-fuzz target that the file is an input of [default: the name of its folder]
    #[arg(long)]
    target: Option<String>,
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

/// The user's own test.
struct Script {
    /// The command, with the path of the candidate last.
    words: Vec<String>,
    file: tempfile::NamedTempFile,
    timeout: Duration,
}

impl Script {
    fn new(command: &str, timeout: Duration) -> Result<Self> {
        let file = tempfile::Builder::new()
            .suffix(".mlir")
            .tempfile()
            .map_err(Error::io("write to", std::env::temp_dir()))?;
        let mut words = process::split_words(command)?;
        words.push(file.path().to_string_lossy().into_owned());
        Ok(Self { words, file, timeout })
    }
}

impl Test for Script {
    fn are_interesting(&mut self, candidates: &[&Program]) -> Result<Vec<bool>> {
        let is_interesting = |program: &&Program| {
            std::fs::write(&self.file, program.ir.to_string())
                .map_err(Error::io("write", &self.file))?;
            Ok(process::run(&self.words, &[], self.timeout.into())?.succeeded())
        };
        candidates.iter().map(is_interesting).collect()
    }
}

impl Reduce {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        interrupt::listen();
        let given = self.subject.subject(toolkit)?;
        let loaded = Loaded::read(toolkit, &self.file, self.target.as_deref(), given.as_ref())?;
        let options = loaded.options(self.oracle.options(toolkit)?)?;
        let Loaded { toolkit, mut program, subject, .. } = loaded;
        let toolkit = &*toolkit;
        if program.inputs.is_empty() || !self.input.is_for_all_functions() {
            program.inputs = self.input.inputs(toolkit, &[&program.ir])?;
        }
        let (before, mut progress) = (Size::of(&program).ops, Progress::new());
        let mut on_progress = move |ops| progress.update(format!("{before} ops, now {ops}"));
        if let Some(command) = &self.test {
            let mut script = Script::new(command, self.subject.timeout)?;
            if !script.are_interesting(&[&program])?[0] {
                bail!(
                    "there is nothing to reduce: the test does not exit 0 for {}",
                    self.file.display()
                );
            }
            program.inputs = Checker::new(toolkit, options)
                .defined_inputs(&program)
                .into_iter()
                .take(1)
                .collect();
            let reduced = Reducer::run(toolkit, program, &mut script, &mut on_progress)?;
            drop(on_progress);
            return self.finish(before, &reduced, &reduced.ir.to_string());
        }
        let Some(subject) = given.or(subject) else {
            bail!("say what fails on it, with --pipeline, --tool, --tensorflow or --test");
        };
        let check =
            |options, program: &Program| Checker::new(toolkit, options).check(&subject, program);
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
        let checker = &mut Checker::new(toolkit, options);
        let mut case = Case { program, subject, fault }.reduce(checker, &mut on_progress)?;
        drop(on_progress);
        case.name_cause(checker)?;
        let finding = Finding::new(case.subject.spelling(), checker, &case.program.ir, &case.fault);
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
        if interrupt::is_requested() { Err(Error::Interrupted) } else { Ok(Status::Clean) }
    }
}
