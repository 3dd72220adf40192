//! `passfuzz check`.

use std::path::PathBuf;
use std::time::Instant;

use passfuzz_engine::text::ParseOptions;
use passfuzz_generate::{Program, Size};

use super::Status;
use super::arguments::{InputArgs, OracleArgs, SubjectArgs};
use super::terminal::Terminal;
use crate::campaign::describe;
use crate::checker::text_of;
use crate::error::bail;
use crate::reduce::Case;
use crate::{
    Cause, CheckOptions, Checked, Checker, Finding, Granularity, Listener, Outcome, Result, Source,
    Summary, Toolkit,
};

/// The fuel for each of many searched inputs, besides some for each op of the module, and for each
/// of a few.
const QUICK_FUEL: u64 = 20_000;
const PATIENT_FUEL: u64 = 5_000_000;
const PATIENT_INPUTS: usize = 4;

/// A module with more ops than this is checked after each pass, not each rewrite.
const MOST_OPS_FOR_EVERY_STEP: usize = 2000;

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

/// Checks all of a program's inputs with little fuel, and a few with much, as most long runs never
/// end. Gives the options that led to the result.
pub(super) fn check_patiently(
    options: CheckOptions,
    given_fuel: Option<u64>,
    program: &Program,
    mut check: impl FnMut(CheckOptions, &Program) -> Result<Checked>,
) -> Result<(Checked, CheckOptions)> {
    let ops = program.ir.op_slots();
    let granularity =
        if ops > MOST_OPS_FOR_EVERY_STEP { Granularity::Pass } else { Granularity::Rewrite };
    let quick = CheckOptions {
        granularity,
        fuel: given_fuel.unwrap_or(QUICK_FUEL + 20 * ops as u64),
        ..options
    };
    let first = check(quick, program)?;
    if given_fuel.is_some() || !matches!(first.outcome, Outcome::Inconclusive(_)) {
        return Ok((first, quick));
    }
    let few = program
        .inputs
        .chunk_by(|a, b| a.entry == b.entry)
        .flat_map(|inputs| inputs.iter().take(PATIENT_INPUTS));
    let patient = CheckOptions { fuel: PATIENT_FUEL + quick.fuel, ..quick };
    Ok((
        check(patient, &Program { ir: program.ir.clone(), inputs: few.cloned().collect() })?,
        patient,
    ))
}

/// What to show of a failure that is not to be reduced.
pub(super) fn explain(
    toolkit: &Toolkit,
    options: CheckOptions,
    mut case: Case,
) -> Result<(Finding, Cause)> {
    let checker = &mut Checker::new(toolkit, options);
    if case.subject.as_outside().is_some() {
        case.drop_passes(checker)?;
    }
    case.name_cause(checker)?;
    describe(checker, &case)
}

impl Check {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        let (start, options) = (Instant::now(), self.oracle.options(toolkit)?);
        let ir = Source::read(&self.before)?.load(&toolkit.registry, None)?;
        let (checked, found) = match (&self.after, self.subject.subject(toolkit)?) {
            (Some(after), _) => {
                let (source, context) = (Source::read(after)?, Some(ir.context().clone()));
                let new = source.parse(
                    &toolkit.registry,
                    0..source.text.len(),
                    &ParseOptions { context, ..Default::default() },
                )?;
                let old = Program { inputs: self.input.inputs(toolkit, &[&ir, &new])?, ir };
                let [before, after] = [&old.ir, &new].map(|ir| text_of(ir, false));
                let (checked, _) =
                    check_patiently(options, self.oracle.fuel, &old, |options, old| {
                        let outcome =
                            Outcome::of(Checker::new(toolkit, options).compare(old, &new), || {
                                source.name.clone()
                            });
                        Ok(Checked {
                            outcome,
                            is_changed: before != after,
                            rewrites: 0,
                            behaviour: 0,
                        })
                    })?;
                let found = checked.outcome.fault().map(|fault| {
                    let finding = Finding::new(
                        ("after", source.name.clone()),
                        &Checker::new(toolkit, options),
                        &old.ir,
                        fault,
                    );
                    let (kind, blame, ops) =
                        (finding.kind.to_string(), fault.blame.clone(), Size::of(&old).ops);
                    (
                        finding,
                        Cause { kind, blame, count: 1, ops, before, after, ..Cause::default() },
                    )
                });
                (checked, found)
            }
            (None, Some(subject)) => {
                let program = Program { inputs: self.input.inputs(toolkit, &[&ir])?, ir };
                let check = |options, program: &Program| {
                    Checker::new(toolkit, options).check(&subject, program)
                };
                let (checked, options) =
                    check_patiently(options, self.oracle.fuel, &program, check)?;
                let case = checked.outcome.fault().map(|fault| Case {
                    program,
                    subject,
                    fault: fault.clone(),
                });
                (checked, case.map(|case| explain(toolkit, options, case)).transpose()?)
            }
            (None, None) => bail!("give a second file or a subject"),
        };
        let (mut summary, mut terminal) =
            (Summary { complete: true, ..Summary::new() }, Terminal::new(self.json));
        summary.count(&checked);
        if let Some((finding, cause)) = found {
            terminal.finding(&finding, &cause);
            summary.findings.push(Cause { file: Some(self.before), ..cause });
        }
        summary.seconds = start.elapsed().as_secs_f64();
        terminal.conclude(&summary, (summary.compared == 0).then_some("nothing could be compared"))
    }
}
