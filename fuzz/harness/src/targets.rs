//! The bodies of the cargo-fuzz targets. Each panics on a failure, after printing it as MLIR.
//!
//! ```no_run
//! # fn my_toolkit() -> passfuzz::Toolkit { passfuzz::Toolkit::builtin() }
//! // In `fuzz_target!(|bytes: &[u8]| ...)`:
//! # let bytes = &[];
//! passfuzz::targets::run(my_toolkit, "passes", bytes);
//! ```
//!
//! A target's name is `passes` for all passes, the name of a profile for the passes that suit it,
//! `ir`, `round_trip`, `parser` or `finding`. The variable `PASSFUZZ_DISABLE_GUARD` switches a guard off.

use std::cell::RefCell;

use arbitrary::Unstructured;
use passfuzz_engine::ir::{Context, Ir};
use passfuzz_engine::text::{self, PrintOptions};
use passfuzz_generate::{Choices, Editor, Program, Settings, Workspace};

use crate::campaign::Plan;
use crate::error::bail;
use crate::reduce::Case;
use crate::{Campaign, CheckOptions, Checker, Finding, Result, Source, Subject, Toolkit};

/// The line of an `ir` input that names its passes.
const PIPELINE_LINE: &str = "// pipeline: ";

/// The typical size of a program, which follows the length of its input between these limits. Under
/// libFuzzer's instrumentation a small one is checked many times sooner.
const FEWEST_OPS: usize = 10;
const OPS: usize = 60;
const BYTES_PER_OP: usize = 4;

/// libFuzzer lengthens inputs only once short ones find nothing new, and the first eight bytes, which
/// hold no statement, do so for minutes. So shorter inputs than this are filled up.
const FEWEST_BYTES: usize = 96;

/// Mutants loop forever far more often than generated programs do.
const FUEL: u64 = 20_000;

/// The targets whose input is text, and not bytes for the generator.
const TEXT_TARGETS: [&str; 3] = ["ir", "parser", "finding"];

/// Whether `name` is that of a target.
pub(crate) fn exists(toolkit: &Toolkit, name: &str) -> bool {
    matches!(name, "passes" | "round_trip")
        || TEXT_TARGETS.contains(&name)
        || toolkit.catalog.profile(name).is_some()
}

/// One target, with the buffers that it reuses.
pub(crate) struct Target<'a> {
    name: String,
    plan: Plan<'a>,
    checker: Checker<'a>,
    workspace: Workspace,
}

impl<'a> Target<'a> {
    pub fn new(toolkit: &'a Toolkit, name: &str, options: CheckOptions) -> Result<Self> {
        if !exists(toolkit, name) {
            bail!(
                "there is no target '{name}'; the targets are passes, ir, round_trip, parser, finding and each profile"
            );
        }
        let mut plan = Plan::new(&Campaign { ops: OPS, ..Campaign::new(toolkit, None) })?;
        toolkit.catalog.profile(name).inspect(|base| plan.keep_variations_of(base));
        Ok(Self {
            name: name.to_owned(),
            plan,
            checker: Checker::new(toolkit, options),
            workspace: Workspace::default(),
        })
    }

    /// The program that an input stands for, and the passes to run on it.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<(Program, Subject)> {
        let toolkit = self.checker.toolkit;
        if TEXT_TARGETS.contains(&&*self.name) {
            let source = Source::from_bytes("the input".to_owned(), bytes.to_vec())?;
            let pipeline = source.text.lines().find_map(|line| line.strip_prefix(PIPELINE_LINE));
            let ir = source.load(&toolkit.registry, None)?;
            let program = Program { inputs: toolkit.inputs_for(&[&ir], 6), ir };
            return Ok((program, Subject::pipeline(toolkit, pipeline.unwrap_or("canonicalize"))?));
        }
        let seed = Unstructured::new(bytes).arbitrary::<u32>().unwrap_or(0);
        let choices = &mut Choices::new(seed.into());
        let (profile, pipeline) = self.plan.random_pipeline(choices);
        let mut filled = vec![0; bytes.len().max(FEWEST_BYTES)];
        choices.fill(&mut filled[..FEWEST_BYTES]);
        filled[..bytes.len()].copy_from_slice(bytes);
        let ops = (bytes.len() / BYTES_PER_OP).clamp(FEWEST_OPS, OPS);
        let settings = Settings { ops, ..self.plan.settings(profile) };
        let mut bytes = Unstructured::new(&filled[size_of_val(&seed)..]);
        Ok((
            self.workspace.generate(settings, Context::default(), &mut bytes),
            Subject::Passes(pipeline),
        ))
    }

    /// Gives the text to show if the input fails.
    pub fn failure(&mut self, bytes: &[u8]) -> Option<String> {
        let toolkit = self.checker.toolkit;
        match &*self.name {
            "parser" => return parser_failure(toolkit, bytes),
            "finding" => return finding_failure(toolkit, bytes),
            _ => {}
        }
        let (program, subject) = self.decode(bytes).ok()?;
        if self.name == "round_trip" {
            return round_trip_failure(toolkit, &program.ir);
        }
        let fault = self.checker.check(&subject, &program).ok()?.outcome.fault()?.clone();
        let case = Case { program, subject, fault };
        let case = case.clone().reduce(&mut self.checker, &mut |_| {}).unwrap_or(case);
        Some(
            Finding::new(case.subject.spelling(), &self.checker, &case.program.ir, &case.fault)
                .to_string(),
        )
    }

    /// A neighbour of an `ir` input, or a new one if it is no valid program.
    fn mutate(&mut self, bytes: &[u8], choices: &mut Choices) -> String {
        let (toolkit, decoded) = (self.checker.toolkit, self.decode(bytes).ok());
        let context =
            decoded.as_ref().map(|(program, _)| program.ir.context().clone()).unwrap_or_default();
        let (profile, pipeline) = self.plan.random_pipeline(choices);
        let (donor, fresh_subject) = (
            self.plan.small_program(profile, choices, &mut self.workspace, context),
            Subject::Passes(pipeline),
        );
        let neighbour = match decoded {
            Some((program, _)) if choices.chance(8) => Some((program, fresh_subject.clone())),
            Some((program, subject)) if choices.chance(95) => {
                Editor::new(&toolkit.registry, &toolkit.semantics, &program, FUEL)
                    .mutate(&program, &donor, choices)
                    .map(|mutant| (mutant, subject))
            }
            _ => None,
        };
        // Some programs have no neighbour, such as the empty one that a new corpus starts with.
        let (program, subject) = neighbour.unwrap_or_else(|| {
            let context = Context::default();
            (self.plan.generate(profile, choices, &mut self.workspace, context), fresh_subject)
        });
        format!("{PIPELINE_LINE}{}\n{}", subject.spelling().1, program.ir)
    }
}

/// A valid module must print, in each form, as text that reads back as the same module.
fn round_trip_failure(toolkit: &Toolkit, ir: &Ir) -> Option<String> {
    let expected = ir.print(PrintOptions::GENERIC);
    if let Err(error) = passfuzz_engine::verify(ir) {
        return Some(format!("// This is not valid: {error}\n{expected}"));
    }
    [ir.to_string(), expected.clone()].into_iter().find_map(|printed| {
        let problem = match text::parse(&toolkit.registry, &printed)
            .map(|ir| ir.print(PrintOptions::GENERIC))
        {
            Ok(again) if again == expected => return None,
            Ok(again) => format!(
                "it reads back as another module:\n{}",
                similar::TextDiff::from_lines(&expected, &again).unified_diff()
            ),
            Err(error) => Source::new("printed", &printed).render("error", &error),
        };
        Some(format!("{printed}// {}\n", problem.replace('\n', "\n// ")))
    })
}

/// Any text must give a module or an error, and a valid module must round-trip.
fn parser_failure(toolkit: &Toolkit, bytes: &[u8]) -> Option<String> {
    let source = Source::from_bytes("the input".to_owned(), bytes.to_vec()).ok()?;
    // The custom form drops what says nothing, such as a list of empty dictionaries, so only from then
    // on must the module stay the same.
    let printed = Source::new("printed", source.load(&toolkit.registry, None).ok()?.to_string());
    match printed.load(&toolkit.registry, None) {
        Ok(ir) => round_trip_failure(toolkit, &ir),
        Err(error) => Some(format!("{}{error}", printed.text)),
    }
}

/// Any text must give a finding or an error, and a finding must be read as it is written.
fn finding_failure(toolkit: &Toolkit, bytes: &[u8]) -> Option<String> {
    let source = Source::from_bytes("the input".to_owned(), bytes.to_vec()).ok()?;
    let finding = Finding::parse(&source).ok()??;
    _ = (finding.own_subject(toolkit), finding.load(toolkit, &source));
    let rewrite = |finding: &Finding| {
        Finding::parse(&Source::new("written", finding.to_string())).ok().flatten()
    };
    let is_stable = rewrite(&finding).is_some_and(|once| rewrite(&once).as_ref() == Some(&once));
    (!is_stable).then(|| format!("// This does not read back as it was written.\n{finding}"))
}

fn with_target<T>(toolkit: fn() -> Toolkit, name: &str, work: impl FnOnce(&mut Target) -> T) -> T {
    thread_local! {
        static CURRENT: RefCell<Option<Target<'static>>> = const { RefCell::new(None) };
    }
    CURRENT.with_borrow_mut(|current| {
        let target = current.take().filter(|target| target.name == name).unwrap_or_else(|| {
            let toolkit: &Toolkit = Box::leak(Box::new(toolkit()));
            let guard = std::env::var("PASSFUZZ_DISABLE_GUARD")
                .ok()
                .map(|name| toolkit.guard(&name))
                .transpose();
            let options = guard.map(|disabled_guard| CheckOptions {
                disabled_guard,
                fuel: FUEL,
                ..CheckOptions::default()
            });
            options
                .and_then(|options| Target::new(toolkit, name, options))
                .unwrap_or_else(|error| panic!("{error}"))
        });
        work(current.insert(target))
    })
}

/// Runs one input of the target called `name`.
///
/// # Panics
/// If the input shows a bug. The message is a finding that can be saved as a file and replayed.
pub fn run(toolkit: fn() -> Toolkit, name: &str, bytes: &[u8]) {
    if let Some(text) = with_target(toolkit, name, |target| target.failure(bytes)) {
        panic!("the input shows a bug:\n\n{text}");
    }
}

/// The `fuzz_mutator!` of the `ir` target: replaces `data[..size]` by a valid neighbour, if that
/// fits `max_size`, and gives the new size.
pub fn mutate(
    toolkit: fn() -> Toolkit,
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
) -> usize {
    let text = with_target(toolkit, "ir", |target| {
        target.mutate(&data[..size], &mut Choices::new(seed.into()))
    });
    match data.get_mut(..text.len()).filter(|_| text.len() <= max_size) {
        Some(room) => {
            room.copy_from_slice(text.as_bytes());
            text.len()
        }
        None => size.min(max_size),
    }
}
