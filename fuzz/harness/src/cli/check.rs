//! `passfuzz check`.

use std::path::PathBuf;
use std::time::Instant;

use passfuzz_engine::ir::Ir;
use passfuzz_engine::pass::Pass;
use passfuzz_engine::rewrite::{Coverage, Rewriter, Unobserved};
use passfuzz_engine::text::ParseOptions;
use passfuzz_generate::{Program, Size};

use super::Status;
use super::arguments::{InputArgs, OracleArgs, SubjectArgs};
use super::gaps::Gaps;
use super::patience::{check_patiently, explain};
use super::terminal::Terminal;
use crate::checker::text_of;
use crate::error::bail;
use crate::reduce::Case;
use crate::{
    Cause, Checked, Checker, Fault, Finding, Outcome, Result, Source, Subject, Summary, Toolkit,
};

/// Check one transformation: BEFORE against AFTER, or against what a subject makes of it
#[derive(clap::Args)]
#[command(after_help = "Without --arg, inputs are searched for every public function.

Examples:
  passfuzz check before.mlir after.mlir
  passfuzz check test.mlir --tool 'mlir-opt --canonicalize' --entry f --arg -3 --arg nan")]
pub(super) struct Check {
    before: PathBuf,
    #[arg(required_unless_present = "subject", conflicts_with = "subject")]
    after: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    oracle: OracleArgs,
}

/// Where the new module comes from.
enum Change {
    File { name: String, new: Box<Ir>, texts: [String; 2] },
    Subject(Subject),
}

impl Change {
    fn read(toolkit: &Toolkit, source: Source, old: &Ir) -> Result<Self> {
        let options = ParseOptions { context: Some(old.context().clone()), ..Default::default() };
        let new = source.parse(&toolkit.registry, 0..source.text.len(), &options)?;
        let texts = [old, &new].map(|ir| text_of(ir, false));
        Ok(Self::File { name: source.name, new: Box::new(new), texts })
    }

    fn check(&self, checker: &mut Checker, old: &Program) -> Result<Checked> {
        match self {
            Self::File { name, new, texts: [before, after] } => Ok(Checked {
                outcome: Outcome::of(checker.compare(old, new), || name.clone()),
                is_changed: before != after,
                rewrites: 0,
                behaviour: 0,
            }),
            Self::Subject(subject) => checker.check(subject, old),
        }
    }

    /// The new module, for a change that was found clean. `None` if it need not refine the old one.
    fn exact_result(&self, checker: &Checker, old: &Ir) -> Result<Option<Ir>> {
        let registry = &checker.toolkit.registry;
        Ok(match self {
            _ if checker.options.contract.is_some() => None,
            Self::File { new, .. } => Some(Ir::clone(new)),
            Self::Subject(Subject::Outside(outside)) => {
                let [_, text] = outside.before_and_after(checker, old)?;
                Source::new("", text).load(registry, Some(old.context())).ok()
            }
            Self::Subject(Subject::Passes(pipeline)) => {
                let is_exact =
                    pipeline.stages.iter().all(|stage| stage.pass.contract == Pass::EXACT);
                let (mut new, coverage) =
                    (old.clone(), Coverage::new(checker.options.disabled_guard));
                let has_run = is_exact
                    && pipeline
                        .run(&mut Rewriter::new(&mut new, registry, &coverage, &mut Unobserved))
                        .is_ok();
                has_run.then_some(new)
            }
        })
    }

    fn explain(
        self,
        checker: &Checker,
        program: Program,
        fault: Fault,
    ) -> Result<(Finding, Cause)> {
        match self {
            Self::File { name, texts: [before, after], .. } => {
                let finding = Finding::new(("after", name), checker, &program.ir, &fault);
                let (kind, blame, ops) =
                    (finding.kind.to_string(), fault.blame, Size::of(&program).ops);
                Ok((
                    finding,
                    Cause { kind, blame, count: 1, ops, before, after, ..Cause::default() },
                ))
            }
            Self::Subject(subject) => {
                explain(checker.toolkit, checker.options, Case { program, subject, fault })
            }
        }
    }
}

impl Check {
    fn read(&self, toolkit: &Toolkit) -> Result<(Program, Change)> {
        let (source, subject) = (Source::read(&self.before)?, self.subject.subject(toolkit)?);
        let ir = source.made_readable(toolkit, subject.as_ref())?.load(&toolkit.registry, None)?;
        let change = match (&self.after, subject) {
            (Some(after), _) => Change::read(toolkit, Source::read(after)?, &ir)?,
            (None, Some(subject)) => Change::Subject(subject),
            (None, None) => bail!("give a second file or a subject"),
        };
        let inputs = match &change {
            Change::File { new, .. } => self.input.inputs(toolkit, &[&ir, new])?,
            Change::Subject(_) => self.input.inputs(toolkit, &[&ir])?,
        };
        Ok((Program { ir, inputs }, change))
    }

    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        let (start, given) = (Instant::now(), self.oracle.options(toolkit)?);
        let (mut program, change) = self.read(toolkit)?;
        let check = |program: &Program| {
            check_patiently(given, self.oracle.fuel, program, |options, program| {
                change.check(&mut Checker::new(toolkit, options), program)
            })
        };
        let (mut checked, mut options) = check(&program)?;
        let mut gaps = Gaps::default();
        if matches!(checked.outcome, Outcome::Clean)
            && self.input.is_for_all_functions()
            && Gaps::are_possible(&program.ir)
            && let Some(new) = change.exact_result(&Checker::new(toolkit, options), &program.ir)?
        {
            gaps = Gaps::of(toolkit, self.oracle.fuel, &program, &new);
        }
        if let Some(input) = gaps.failing_input.take() {
            program.inputs = vec![input];
            (checked, options) = check(&program)?;
        }
        let (mut summary, terminal) =
            (Summary { complete: true, ..Summary::new() }, Terminal::new(self.json));
        summary.count(&checked);
        gaps.reasons.iter().for_each(|reason| summary.skip(reason));
        if let Outcome::Failed(fault) = checked.outcome {
            let (finding, cause) =
                change.explain(&Checker::new(toolkit, options), program, *fault)?;
            terminal.show_finding(&finding, &cause);
            summary.findings.push(Cause { file: Some(self.before), ..cause });
        }
        summary.seconds = start.elapsed().as_secs_f64();
        let nothing = if summary.compared == 0 {
            Some("nothing could be compared")
        } else {
            (checked.is_changed && gaps.hide_all_changes)
                .then_some("nothing that changed could be compared")
        };
        terminal.conclude(&summary, nothing)
    }
}
