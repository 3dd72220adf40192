//! Fault injection: does the fuzzer notice when a guard is switched off?

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use passfuzz_engine::ir::Context;
use passfuzz_engine::pass::Pass;
use passfuzz_engine::rewrite::Site;
use passfuzz_generate::{Choices, Profile, Size, Workspace};
use passfuzz_oracle::Kind;
use serde::Serialize;

use crate::campaign::{Plan, random_stage};
use crate::reduce::Case;
use crate::{Campaign, CheckOptions, Checker, Finding, Result, Subject, Toolkit, interrupt, store};

/// How many programs a pass and profile get in a row.
const TURN: u64 = 8;

/// While a reproducer has more ops than this, some more failing programs are reduced in hope of better.
const SMALL_ENOUGH: usize = 15;
const MOST_REDUCTIONS: usize = 24;

/// What became of one guard.
#[derive(Debug, Serialize)]
pub(crate) struct Trial {
    pub name: &'static str,
    /// Whether the oracle noticed. A panic alone does not count.
    pub caught: bool,
    pub kind: Option<&'static str>,
    pub seconds: f64,
    pub programs: u64,
    /// How often the guard's condition was false.
    pub refusals: u64,
    pub panics: u64,
    /// The size of the reduced program.
    pub ops: Option<usize>,
    pub file: Option<PathBuf>,
}

/// A pass that can reach the guard, with one of the profiles that a campaign on it uses.
struct Arm {
    pass: &'static Pass,
    profile: &'static Profile,
    /// How often it has reached the guard, and with a false condition.
    reached: u64,
    refused: u64,
}

/// Fuzzes the passes that can reach `guard`, with it switched off, until the oracle notices.
pub(crate) fn try_guard(
    toolkit: &Toolkit,
    guard: &'static Site,
    limit: Duration,
    seed: u64,
    out: Option<&Path>,
) -> Result<Trial> {
    let options = CheckOptions { disabled_guard: Some(guard), ..CheckOptions::default() };
    let campaign = Campaign { seed, ..Campaign::new(toolkit, None) };
    let (plan, mut checker, mut workspace) =
        (Plan::new(&campaign)?, Checker::new(toolkit, options), Workspace::default());
    let passes =
        toolkit.registry.passes().iter().filter(|pass| pass.reaches(&toolkit.registry, guard));
    let arm = |pass: &'static Pass| {
        plan.profiles_for(&[pass.name]).into_iter().map(move |profile| Arm {
            pass,
            profile,
            reached: 0,
            refused: 0,
        })
    };
    let mut arms: Vec<Arm> = passes.copied().flat_map(arm).collect();
    let mut trial = Trial {
        name: guard.name,
        caught: false,
        kind: None,
        seconds: 0.0,
        programs: 0,
        refusals: 0,
        panics: 0,
        ops: None,
        file: None,
    };
    let (start, mut choices) = (Instant::now(), Choices::new(seed));
    let mut smallest: Option<(Size, Case)> = None;
    let mut attempts = 0..MOST_REDUCTIONS;
    'search: loop {
        if arms.is_empty() || start.elapsed() > limit || interrupt::is_requested() {
            break;
        }
        // Mostly those that are known to get there, as someone who changed this code would choose.
        let ranks = arms.iter().map(|arm| (arm.refused > 0, arm.reached > 0));
        let best = ranks.clone().max().filter(|_| choices.chance(85));
        let index = choices
            .pick_from(ranks.enumerate().filter(|(_, rank)| best.is_none_or(|best| *rank == best)));
        let (arm, before) =
            (&mut arms[index.map_or(0, |(index, _)| index)], checker.coverage.tally(guard));
        for _ in 0..TURN {
            let program =
                plan.generate(arm.profile, &mut choices, &mut workspace, Context::default());
            let subject = Subject::Passes(passfuzz_engine::pipeline::Pipeline {
                stages: vec![random_stage(arm.pass, &mut choices)],
            });
            let refused = checker.coverage.tally(guard).refused;
            trial.programs += 1;
            let checked = checker.check(&subject, &program)?;
            // A failure with the guard's condition always true would be a bug, and not this fault.
            match checked
                .outcome
                .fault()
                .filter(|_| checker.coverage.tally(guard).refused > refused)
            {
                Some(fault) if fault.failure.kind == Kind::Crash => trial.panics += 1,
                Some(fault) => {
                    if !std::mem::replace(&mut trial.caught, true) {
                        trial.seconds = start.elapsed().as_secs_f64();
                    }
                    let case = Case { program, subject, fault: fault.clone() }
                        .reduce(&mut checker, &mut |_| {})?;
                    let both = smallest.take().into_iter().chain([(Size::of(&case.program), case)]);
                    smallest = both.min_by_key(|entry| entry.0);
                    if attempts.next().is_none()
                        || smallest.as_ref().is_some_and(|entry| entry.0.ops <= SMALL_ENOUGH)
                    {
                        break 'search;
                    }
                }
                None => {}
            }
        }
        let after = checker.coverage.tally(guard);
        (arm.reached, arm.refused) = (
            arm.reached + after.passed - before.passed,
            arm.refused + after.refused - before.refused,
        );
    }
    trial.refusals = checker.coverage.tally(guard).refused;
    let Some((size, case)) = smallest else {
        return Ok(Trial { seconds: start.elapsed().as_secs_f64(), ..trial });
    };
    (trial.kind, trial.ops) = (Some(case.fault.failure.kind.name()), Some(size.ops));
    if let Some(folder) = out {
        let finding =
            Finding::new(case.subject.spelling(), &checker, &case.program.ir, &case.fault);
        trial.file =
            Some(store::add(folder, guard.name, "mlir", finding.to_string().as_bytes(), true)?);
    }
    Ok(trial)
}
