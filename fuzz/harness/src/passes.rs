//! Watching our own passes at work.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use rustc_hash::FxBuildHasher;

use passfuzz_engine::define::Traits;
use passfuzz_engine::ir::Ir;
use passfuzz_engine::pass::{Pass, PassError};
use passfuzz_engine::pipeline::Pipeline;
use passfuzz_engine::rewrite::{Coverage, Observer, Rewriter, Site};
use passfuzz_generate::Program;
use passfuzz_oracle::{
    Baseline, Failure, Kind, Oracle, Reason, Verdict, check_validity, find_entry,
};

use crate::checker::text_of;
use crate::{Checked, Checker, Granularity, Outcome, panics};

/// Looking after every step takes time quadratic in the size. For a program with more op slots than
/// this, a failure of a whole pass is traced to its step by bisection.
const MOST_OPS_TO_RETRACE: usize = 500;

/// A pipeline that takes more steps than this for each op is taken not to end.
const MOST_STEPS_PER_OP: u64 = 1000;

/// When the oracle looks, besides after each pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Looks {
    Never,
    EveryStep,
    /// After this many steps, where the run ends.
    FinallyAt(u64),
}

struct Watch<'a, 'o> {
    oracle: &'a mut Oracle<'o>,
    program: &'a Program,
    baseline: Baseline,
    starts_as_graph: bool,
    looks: Looks,
    steps: u64,
    /// A bit, chosen by a hash, for each step that was taken.
    behaviour: u64,
    pass: &'static str,
    /// The module as a pass found it, if that pass has a contract of its own.
    before_contract: Option<Ir>,
    /// The verdict on the module as it is now, if the oracle has looked.
    verdict: Option<Verdict>,
    /// The verdicts of contracts so far.
    earlier: Verdict,
    /// The step after which the oracle last looked, unless that was after a whole pass.
    step: Option<&'static Site>,
}

impl Watch<'_, '_> {
    fn judge(&mut self, ir: &Ir) -> Verdict {
        match self.oracle.judge(&self.baseline, ir) {
            // An outside tool may lower or rename entry points; ours have no reason to.
            Verdict::Inconclusive(reason @ (Reason::EntryMissing | Reason::SignatureChanged)) => {
                Failure {
                    expected: "the same public functions".to_owned(),
                    ..Failure::without_input(Kind::InvalidIr, reason.to_string())
                }
                .into()
            }
            verdict => verdict,
        }
    }

    fn conclude(&mut self, verdict: Verdict) -> ControlFlow<()> {
        match self.verdict.insert(verdict) {
            Verdict::Fails(_) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }
}

impl Observer for Watch<'_, '_> {
    fn before_pass(&mut self, ir: &Ir, pass: &'static Pass) {
        // A graph is observed node by node, but once it is a function its nodes may rightly go.
        if self.steps > 0 && self.starts_as_graph {
            (self.baseline, self.verdict) = (self.oracle.baseline(ir, &self.program.inputs), None);
        }
        self.pass = pass.name;
        self.before_contract = (pass.contract != Pass::EXACT).then(|| ir.clone());
    }

    fn after_step(&mut self, ir: &Ir, step: &'static Site) -> ControlFlow<()> {
        (self.steps, self.verdict) = (self.steps + 1, None);
        self.behaviour |= 1 << (FxBuildHasher.hash_one(step) % 64);
        let is_last = self.looks == Looks::FinallyAt(self.steps);
        if self.steps > MOST_STEPS_PER_OP * (10 + self.program.ir.op_slots() as u64) {
            let actual = format!("{} still rewrites after {} steps", self.pass, self.steps);
            self.step = None;
            return self.conclude(
                Failure {
                    expected: "an end".to_owned(),
                    ..Failure::without_input(Kind::Hang, actual)
                }
                .into(),
            );
        } else if is_last || self.looks == Looks::EveryStep {
            self.step = Some(step);
            // Under a contract only validity holds from step to step.
            let verdict = match self.before_contract {
                Some(_) => check_validity(ir).err().map(Verdict::from),
                None => Some(self.judge(ir)),
            };
            verdict.map_or(ControlFlow::Continue(()), |verdict| self.conclude(verdict))?;
        }
        if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn after_pass(&mut self, ir: &Ir, pass: &'static Pass) -> ControlFlow<()> {
        self.step = None;
        if let Some(before) = self.before_contract.take() {
            let contract = self
                .oracle
                .semantics
                .contracts()
                .iter()
                .find(|contract| contract.name == pass.contract);
            let judge =
                contract.unwrap_or_else(|| panic!("no contract is called {}", pass.contract)).judge;
            let inputs = &self.program.inputs;
            let verdict = check_validity(ir)
                .map_or_else(Verdict::from, |()| judge(self.oracle, &before, ir, inputs));
            self.conclude(verdict.clone())?;
            self.earlier = verdict.and(self.earlier.clone());
            self.baseline = self.oracle.baseline(ir, inputs);
        } else if self.verdict.is_none() {
            let verdict = self.judge(ir);
            return self.conclude(verdict);
        }
        ControlFlow::Continue(())
    }
}

/// One run of a pipeline.
struct Run {
    checked: Checked,
    /// Whether a failure was seen right after the step that is blamed.
    is_traced: bool,
    ir: Ir,
}

fn run(
    checker: &mut Checker,
    coverage: Option<&Coverage>,
    pipeline: &Pipeline,
    program: &Program,
    looks: Looks,
) -> Run {
    let mut ir = program.ir.clone();
    let entry = program.inputs.first().and_then(|input| find_entry(&ir, input.entry));
    let mut watch = Watch {
        starts_as_graph: entry.is_some_and(|(op, _)| !ir.has_trait(op, Traits::FUNCTION)),
        baseline: checker.oracle.baseline(&program.ir, &program.inputs),
        oracle: &mut checker.oracle,
        program,
        looks,
        steps: 0,
        behaviour: 0,
        pass: "",
        before_contract: None,
        verdict: None,
        earlier: Verdict::Inconclusive(Reason::NoInput),
        step: None,
    };
    let (registry, coverage) = (&checker.toolkit.registry, coverage.unwrap_or(&checker.coverage));
    let result =
        panics::catch(|| pipeline.run(&mut Rewriter::new(&mut ir, registry, coverage, &mut watch)));
    let blame = watch.step.map_or(watch.pass, |step| step.name);
    let outcome = match result {
        Err(panic) => {
            watch.step = None;
            let failure = Failure::without_input(
                Kind::Crash,
                format!("panic at {}: {}", panic.place, panic.message),
            );
            Outcome::of(failure.into(), || format!("{}: {}", watch.pass, panic.place))
        }
        Ok(Err(PassError::Refused(error))) => match check_validity(&ir) {
            Ok(()) => Outcome::Refused(format!("{}: {error}", watch.pass)),
            Err(failure) => Outcome::of(failure.into(), || watch.pass.to_owned()),
        },
        Ok(_) => {
            let verdict = match watch.verdict.take() {
                Some(verdict) => verdict,
                None if watch.before_contract.is_some() => Verdict::Inconclusive(Reason::NoInput),
                None => watch.judge(&ir),
            };
            Outcome::of(verdict.and(watch.earlier), || blame.to_owned())
        }
    };
    let checked = Checked {
        outcome,
        is_changed: watch.steps > 0 && ir.revision() != program.ir.revision(),
        rewrites: watch.steps,
        behaviour: watch.behaviour,
    };
    Run { checked, is_traced: watch.step.is_some(), ir }
}

/// Runs again, without counting the sites that are reached.
fn rerun(checker: &mut Checker, pipeline: &Pipeline, program: &Program, looks: Looks) -> Run {
    run(checker, Some(&Coverage::new(checker.options.disabled_guard)), pipeline, program, looks)
}

pub(crate) fn check(checker: &mut Checker, pipeline: &Pipeline, program: &Program) -> Checked {
    let looks = if checker.options.granularity == Granularity::Rewrite {
        Looks::EveryStep
    } else {
        Looks::Never
    };
    let first = run(checker, None, pipeline, program, looks).checked;
    if looks == Looks::EveryStep || first.outcome.fault().is_none() {
        return first;
    } else if program.ir.op_slots() <= MOST_OPS_TO_RETRACE {
        return rerun(checker, pipeline, program, Looks::EveryStep).checked;
    }
    let (mut good, mut bad, mut found) = (0, first.rewrites + 1, first);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        let checked = rerun(checker, pipeline, program, Looks::FinallyAt(middle)).checked;
        if checked.outcome.fault().is_some() {
            (bad, found) = (middle, checked)
        } else {
            good = middle
        }
    }
    found
}

/// The text before and after the guilty step; or before and after all, if no one step is guilty.
pub(crate) fn guilty_step(
    checker: &mut Checker,
    pipeline: &Pipeline,
    program: &Program,
) -> [String; 2] {
    let steps = check(checker, pipeline, program).rewrites;
    let after = rerun(checker, pipeline, program, Looks::FinallyAt(steps));
    let is_one_step = after.is_traced && after.checked.outcome.fault().is_some() && steps > 1;
    let before =
        is_one_step.then(|| rerun(checker, pipeline, program, Looks::FinallyAt(steps - 1)).ir);
    // A pass that panicked may have left a module that cannot even be printed.
    let after = panics::catch(|| text_of(&after.ir, true)).unwrap_or_default();
    [text_of(before.as_ref().unwrap_or(&program.ir), true), after]
}
