//! Trials: running an old and a new program on the same input, and comparing what they show.

use passfuzz_engine::Violation;
use passfuzz_engine::ir::{Ir, List, Op, Type};

use crate::race::Terms;
use crate::{
    Comparison, Failure, Input, Kind, Machine, Mode, Observations, Outcome, Reason, Semantics,
    State, StopKind, Verdict, check_dominance, find_entry,
};

/// The new program hangs if it needs this many times the old one's fuel, and this much more.
const HANG_FACTOR: u64 = 100;
const HANG_MARGIN: u64 = 200_000;

/// Checks that a module is well formed: its structure by the verifier, dominance and order by the
/// oracle's own means.
pub fn check_validity(ir: &Ir) -> Result<(), Failure> {
    passfuzz_engine::verify_structure(ir).and_then(|()| check_dominance(ir)).map_err(|error| {
        let kind = match error.violation {
            Violation::Dominance => Kind::Dominance,
            Violation::Order => Kind::Order,
            Violation::Syntax | Violation::Invalid => Kind::InvalidIr,
        };
        Failure::without_input(kind, error.message)
    })
}

/// A run of the old program that constrains the new one.
#[derive(Clone, Debug)]
struct Trial {
    input: Input,
    argument_types: List<Type>,
    observed: Observations,
    fuel_used: u64,
    terms: Terms,
    /// Whether nodes that were pruned would have an effect or fail. Fusing nodes may make them run, so a
    /// new program that differs is not known to be wrong.
    hides_effects: bool,
}

/// What the old program does on some inputs. It can be held against many new programs.
#[derive(Clone, Debug)]
pub struct Baseline {
    trials: Vec<Trial>,
    /// Why the other inputs gave no trial.
    skipped: Reason,
}

impl Baseline {
    /// The inputs on which the old program is defined and shows something.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = &Input> {
        self.trials.iter().map(|trial| &trial.input)
    }
}

/// Runs programs and judges them. It keeps its buffers, so use one for many programs.
pub struct Oracle<'a> {
    pub semantics: &'a Semantics,
    /// The budget of the old program for each run.
    pub fuel: u64,
    /// The order in which [`Self::run`] takes concurrent nodes: as written for 0, else at random.
    pub schedule: u64,
    state: State,
}

impl<'a> Oracle<'a> {
    pub fn new(semantics: &'a Semantics, fuel: u64) -> Self {
        Self { semantics, fuel, schedule: 0, state: State::default() }
    }

    /// Runs a valid module on one input; `None` if it has no such entry.
    pub fn run(&mut self, ir: &Ir, input: &Input, mode: Mode) -> Option<Outcome> {
        let (entry, _) = find_entry(ir, input.entry)?;
        self.state.forget_symbols();
        self.state.reset(mode, self.fuel);
        self.state.concurrency.schedule = self.schedule;
        Some(Machine::new(ir, self.semantics, &mut self.state).run(entry, &input.arguments))
    }

    /// The state that the last run left.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Runs the old program, which must be valid.
    pub fn baseline(&mut self, old: &Ir, inputs: &[Input]) -> Baseline {
        let mut baseline =
            Baseline { trials: Vec::with_capacity(inputs.len()), skipped: Reason::NoInput };
        self.state.forget_symbols();
        for input in inputs {
            let Some((entry, argument_types)) = find_entry(old, input.entry) else { continue };
            self.state.reset(Mode::Possible, self.fuel);
            let reason = match Machine::new(old, self.semantics, &mut self.state)
                .run(entry, &input.arguments)
            {
                Err(stop) => Reason::of_stop(&stop, old, true),
                Ok(observed) => {
                    let (input, fuel_used) = (input.clone(), self.fuel - self.state.fuel);
                    let terms = self.state.concurrency.terms_for_new();
                    let hides_effects = self.state.concurrency.has_pruned
                        && !self.is_same_unpruned(old, entry, &input, &observed);
                    baseline.trials.push(Trial {
                        input,
                        argument_types: argument_types.into(),
                        observed,
                        fuel_used,
                        terms,
                        hides_effects,
                    });
                    continue;
                }
            };
            baseline.skipped = baseline.skipped.max(reason);
        }
        baseline
    }

    fn is_same_unpruned(
        &mut self,
        ir: &Ir,
        entry: Op,
        input: &Input,
        pruned: &Observations,
    ) -> bool {
        let (fuel_used, accesses) = (self.fuel - self.state.fuel, self.state.order.accesses());
        self.state.reset(
            Mode::Nominal,
            fuel_used.saturating_add(HANG_FACTOR).saturating_mul(HANG_FACTOR).min(self.fuel),
        );
        self.state.concurrency.terms.runs_unfetched = true;
        let outcome =
            Machine::new(ir, self.semantics, &mut self.state).run(entry, &input.arguments);
        outcome.is_ok_and(|unpruned| pruned.compare(&unpruned) <= Comparison::Agrees)
            && self.state.order.accesses() == accesses
    }

    /// Checks that `new` is valid and refines the baseline, whose context it must share.
    pub fn judge(&mut self, baseline: &Baseline, new: &Ir) -> Verdict {
        match check_validity(new) {
            Ok(()) => self.judge_valid(baseline, new),
            Err(failure) => failure.into(),
        }
    }

    /// As [`Self::judge`], for a module that is known to be valid.
    pub fn judge_valid(&mut self, baseline: &Baseline, new: &Ir) -> Verdict {
        self.state.forget_symbols();
        let mut verdict = Verdict::Inconclusive(baseline.skipped.clone());
        let mut is_contested = false;
        for trial in &baseline.trials {
            let mut outcome = self.try_input(trial, new, 0);
            // Where the new program may go either way, the other way must be right too.
            if self.state.concurrency.has_chosen
                && let fails @ Verdict::Fails(_) = self.try_input(trial, new, 1)
            {
                outcome = fails;
            }
            match outcome {
                Verdict::Fails(_) if trial.hides_effects => is_contested = true,
                Verdict::Fails(_) => return outcome,
                _ => verdict = verdict.and(outcome),
            }
        }
        // Agreement on other inputs does not make up for a difference that is left open.
        let contested = Reason::OldStopped(StopKind::Contested.name());
        if is_contested { Verdict::Inconclusive(contested) } else { verdict }
    }

    fn try_input(&mut self, trial: &Trial, new: &Ir, schedule: u64) -> Verdict {
        let Some((entry, argument_types)) = find_entry(new, trial.input.entry) else {
            return Verdict::Inconclusive(Reason::EntryMissing);
        };
        let old = &trial.observed;
        if let Some((_, result_types)) = new.signature(entry)
            && !(hold_the_same(new, &trial.argument_types, argument_types)
                && hold_the_same(new, &old.result_types, result_types))
        {
            return Verdict::Inconclusive(Reason::SignatureChanged);
        }
        let budget = trial.fuel_used.saturating_mul(HANG_FACTOR).saturating_add(HANG_MARGIN);
        let mut run = |longest_loop| {
            self.state.reset(Mode::Nominal, budget);
            self.state.longest_loop = longest_loop;
            (self.state.concurrency.terms, self.state.concurrency.schedule) =
                (trial.terms, schedule);
            let outcome = Machine::new(new, self.semantics, &mut self.state)
                .run(entry, &trial.input.arguments);
            self.state.longest_loop = None;
            outcome
        };
        let outcome = run(None);
        let kind = match &outcome {
            Ok(observed) => match old.compare(observed) {
                Comparison::Unconstrained => return Verdict::Inconclusive(Reason::Unconstrained),
                Comparison::Agrees => return Verdict::Refines(1),
                Comparison::LessDefined => Kind::NewUndefined,
                Comparison::Differs => Kind::WrongResult,
            },
            Err(stop) => match stop.kind {
                StopKind::UndefinedBehaviour | StopKind::Error => Kind::NewUndefined,
                StopKind::Race => Kind::Race,
                // A counted loop ends, so running one speculatively is legal however long it is.
                // It is no hang if all is well with the results of such loops left open.
                StopKind::OutOfFuel
                    if !run(Some(trial.fuel_used.into()))
                        .is_ok_and(|seen| is_as_exact(old, &seen)) =>
                {
                    Kind::Hang
                }
                _ => return Verdict::Inconclusive(Reason::of_stop(stop, new, false)),
            },
        };
        let actual = match &outcome {
            Ok(observed) => observed.summary(Some(old), new),
            Err(_) if kind == Kind::Hang => {
                format!(
                    "no end after {budget} steps, where the old program took {}",
                    trial.fuel_used
                )
            }
            Err(stop) => stop.describe(new),
        };
        let expected = old.summary(outcome.as_ref().ok(), new);
        Failure { kind, input: Some(trial.input.clone()), expected, actual }.into()
    }
}

/// Whether the lists have the same length and the same scalars; shapes may be more or less precise.
fn hold_the_same(ir: &Ir, old: &[Type], new: &[Type]) -> bool {
    let class = |&ty: &Type| (ir.is_tensor(ty), ir.element_type(ty).as_scalar());
    old == new || old.iter().map(class).eq(new.iter().map(class))
}

/// Whether `new` agrees with `old`, and leaves no result open that `old` constrains.
fn is_as_exact(old: &Observations, new: &Observations) -> bool {
    let mut results = old.results.iter().zip(&new.results);
    old.compare(new) <= Comparison::Agrees
        && results.all(|(old, new)| old.compare(new) == old.compare(old))
}
