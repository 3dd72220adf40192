//! Shrinking a program while it stays interesting.
//!
//! A round lists the edits that apply, coarse ones first, and keeps each that gives a valid, smaller
//! and still interesting program. Rounds repeat until one gains nothing.

use std::time::{Duration, Instant};

use passfuzz_generate::{Edit, Editor, Program, Size};
use passfuzz_oracle::{Kind, Mode, Oracle};

use crate::{
    CheckOptions, Checker, Fault, Granularity, Outside, Result, Subject, Toolkit, interrupt,
};

/// A reduction ends with what it has after this long.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Looking after every step takes time quadratic in the size, so larger programs are first tried
/// with a look after every pass.
const MOST_OPS_FOR_EVERY_STEP: usize = 200;

/// Decides which candidates still show what the original does.
pub(crate) trait Test {
    fn are_interesting(&mut self, candidates: &[&Program]) -> Result<Vec<bool>>;

    /// How many candidates it takes at once without waste.
    fn batch_size(&self) -> usize {
        1
    }

    /// When the reduction ends with what it has, if that is before the usual limit.
    fn reduction_deadline(&self) -> Option<Instant> {
        None
    }
}

pub(crate) struct Reducer<'a> {
    toolkit: &'a Toolkit,
    fuel: u64,
    test: &'a mut dyn Test,
    /// Hears of each new best size.
    on_progress: &'a mut dyn FnMut(usize),
    best: Program,
    size: Size,
    deadline: Instant,
}

impl<'a> Reducer<'a> {
    /// `program` must be interesting. On Ctrl-C the best so far is returned.
    pub fn run(
        toolkit: &'a Toolkit,
        program: Program,
        test: &'a mut dyn Test,
        on_progress: &'a mut dyn FnMut(usize),
    ) -> Result<Program> {
        let (size, deadline) =
            (Size::of(&program), test.reduction_deadline().unwrap_or(Instant::now() + TIME_LIMIT));
        // An edit often makes a loop endless, and only running out of fuel shows that.
        let mut oracle = Oracle::new(&toolkit.semantics, u64::from(u32::MAX));
        program.inputs.first().and_then(|input| oracle.run(&program.ir, input, Mode::Possible));
        let fuel = 500 + 4 * (oracle.fuel - oracle.state().fuel);
        let mut reducer = Self { toolkit, fuel, test, on_progress, best: program, size, deadline };
        match reducer.rounds() {
            Ok(()) | Err(crate::Error::Interrupted) => Ok(reducer.best),
            Err(error) => Err(error),
        }
    }

    fn rounds(&mut self) -> Result<()> {
        let mut is_thorough = false;
        loop {
            let before = self.size;
            self.best.ir = self.best.ir.compacted();
            self.round(is_thorough)?;
            if self.size == before && std::mem::replace(&mut is_thorough, true) {
                return Ok(());
            }
        }
    }

    fn round(&mut self, is_thorough: bool) -> Result<()> {
        let editor =
            Editor::new(&self.toolkit.registry, &self.toolkit.semantics, &self.best, self.fuel);
        let (mut edits, ops) =
            (editor.reductions(&self.best, is_thorough).into_iter().peekable(), self.size.ops);
        // The list is out of date, and mostly about ops that are gone, once the program has halved.
        while edits.peek().is_some() && self.size.ops * 2 >= ops {
            if interrupt::is_requested() || Instant::now() > self.deadline {
                return Err(crate::Error::Interrupted);
            }
            let applied = edits.by_ref().filter_map(|edit| {
                Some((self.candidate(&editor, &self.best, self.size, &edit)?, edit))
            });
            let mut winners =
                self.keep_interesting(applied.take(self.test.batch_size()).collect())?;
            winners.sort_by_key(|((_, size), _)| *size);
            // Edits that are each harmless are often harmless together.
            let mut winners = winners.into_iter();
            let Some((first, _)) = winners.next() else { continue };
            let mut chain: Vec<((Program, Size), ())> = Vec::new();
            for (_, edit) in winners {
                let (base, size) = chain.last().map_or(&first, |link| &link.0);
                chain.extend(
                    self.candidate(&editor, base, *size, &edit).map(|candidate| (candidate, ())),
                );
            }
            (self.best, self.size) =
                self.keep_interesting(chain)?.pop().map_or(first, |link| link.0);
            (self.on_progress)(self.size.ops);
        }
        Ok(())
    }

    fn candidate(
        &self,
        editor: &Editor,
        base: &Program,
        size: Size,
        edit: &Edit,
    ) -> Option<(Program, Size)> {
        let candidate = editor.apply(base, edit)?;
        Some(Size::of(&candidate)).filter(|smaller| *smaller < size).map(|size| (candidate, size))
    }

    fn keep_interesting<T>(
        &mut self,
        candidates: Vec<((Program, Size), T)>,
    ) -> Result<Vec<((Program, Size), T)>> {
        let programs: Vec<_> = candidates.iter().map(|((program, _), _)| program).collect();
        let verdicts =
            if programs.is_empty() { Vec::new() } else { self.test.are_interesting(&programs)? };
        Ok(candidates
            .into_iter()
            .zip(verdicts)
            .filter_map(|(candidate, is_kept)| is_kept.then_some(candidate))
            .collect())
    }
}

/// A program, the subject that fails on it, and how.
#[derive(Clone)]
pub(crate) struct Case {
    pub program: Program,
    pub subject: Subject,
    pub fault: Fault,
}

/// Holds for programs on which a subject fails in the same way.
struct SameFault<'a, 'c> {
    checker: &'a mut Checker<'c>,
    subject: &'a Subject,
    fault: &'a Fault,
    needs_guard_off: bool,
}

fn without_injected_fault<'c>(checker: &Checker<'c>) -> Checker<'c> {
    Checker::new(
        checker.toolkit,
        CheckOptions { disabled_guard: None, granularity: Granularity::Pass, ..checker.options },
    )
}

impl Test for SameFault<'_, '_> {
    fn are_interesting(&mut self, candidates: &[&Program]) -> Result<Vec<bool>> {
        let is_small = candidates
            .iter()
            .all(|program| program.ir.all_ops().nth(MOST_OPS_FOR_EVERY_STEP).is_none());
        let granularity = if is_small { Granularity::Rewrite } else { Granularity::Pass };
        let outer = std::mem::replace(&mut self.checker.options.granularity, granularity);
        self.checker.is_hurried =
            self.fault.failure.input.is_some() || self.fault.failure.kind == Kind::Hang;
        let all = self.checker.check_all(self.subject, candidates);
        (self.checker.options.granularity, self.checker.is_hurried) = (outer, false);
        // One wrong value shows as a wrong result, as poison or as an endless loop, depending on what uses
        // it. Holding on to the kind would keep those users in the program, and hide the cause among them.
        // A wrong result is as plain as it gets, and could only slip into another bug.
        let is_about_a_value =
            |fault: &Fault| fault.failure.input.is_some() && fault.failure.kind != Kind::Race;
        let may_change_kind = self.subject.as_outside().is_some()
            && is_about_a_value(self.fault)
            && self.fault.failure.kind != Kind::WrongResult;
        let is_same = |fault: &Fault| {
            let is_same_kind = fault.failure.kind == self.fault.failure.kind;
            fault.blame == self.fault.blame
                && (is_same_kind || may_change_kind && is_about_a_value(fault))
        };
        let mut verdicts: Vec<_> =
            all?.iter().map(|checked| checked.outcome.fault().is_some_and(is_same)).collect();
        // A failure that is due to a guard being off must stay so, and not turn into one with another cause.
        if self.needs_guard_off {
            let mut intact = without_injected_fault(self.checker);
            for (program, is_kept) in
                candidates.iter().zip(&mut verdicts).filter(|(_, is_kept)| **is_kept)
            {
                *is_kept = intact.check(self.subject, program)?.outcome.fault().is_none();
            }
        }
        Ok(verdicts)
    }

    fn reduction_deadline(&self) -> Option<Instant> {
        self.checker.reduction_deadline
    }

    fn batch_size(&self) -> usize {
        // A crash ends its batch. Else, all of one are made from the same program, so a larger one
        // mostly repeats itself.
        if self.fault.failure.kind == Kind::Crash { 1 } else { self.subject.batch_size().min(96) }
    }
}

impl Case {
    /// Shrinks the program, its input and the subject's list of passes.
    pub fn reduce(
        mut self,
        checker: &mut Checker,
        on_progress: &mut dyn FnMut(usize),
    ) -> Result<Self> {
        match &self.fault.failure.input {
            Some(input) => self.program.inputs = vec![input.clone()],
            None => {
                self.program.inputs =
                    checker.defined_inputs(&self.program).into_iter().take(1).collect()
            }
        }
        let toolkit = checker.toolkit;
        let needs_guard_off = checker.options.disabled_guard.is_some()
            && without_injected_fault(checker)
                .check(&self.subject, &self.program)?
                .outcome
                .fault()
                .is_none();
        let mut all_passes = self.subject.as_outside().map(|_| self.subject.clone());
        loop {
            self.drop_passes(checker)?;
            while let Some(outside) =
                self.subject.as_outside().filter(|outside| outside.pass_names().len() > 1)
                && let Some(shorter) = outside.after_first_pass(checker, &self)?
            {
                self = shorter;
            }
            let mut test =
                SameFault { checker, subject: &self.subject, fault: &self.fault, needs_guard_off };
            let reduced = Reducer::run(toolkit, self.program.clone(), &mut test, on_progress)?;
            if interrupt::is_requested() && self.subject.as_outside().is_some() {
                // An outside tool is not started again, so the results for the smaller program are not known.
                let failure = &mut self.fault.failure;
                if failure.input.is_some() {
                    failure.input = reduced.inputs.first().cloned();
                    (failure.expected, failure.actual) = (
                        "what the program gives".to_owned(),
                        "something else; replay shows what".to_owned(),
                    );
                }
                return Ok(Self { program: reduced, ..self });
            }
            // Alone, in case the failure depended on the others of a batch.
            if let Some(fault) = checker.check(&self.subject, &reduced)?.outcome.fault() {
                (self.program, self.fault) = (reduced, fault.clone());
            }
            if self.drop_passes(checker)? {
                continue;
            }
            match all_passes.take() {
                Some(all) if self.take_first_failing_pass(checker, &all)? => {}
                _ => return Ok(self),
            }
        }
    }

    /// Passes share rewrites, as an inliner runs the canonicalizer's. So that such a fault has one name,
    /// it goes to the first of `all` that shows it alone. Tells whether that is another pass.
    fn take_first_failing_pass(&mut self, checker: &mut Checker, all: &Subject) -> Result<bool> {
        for index in 0..all.pass_names().len() {
            let alone = all.with_passes(|position| position == index);
            if alone.spelling() == self.subject.spelling() {
                break;
            } else if self.fails_alike(checker, &alone)? {
                self.subject = alone;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fails_alike(&self, checker: &mut Checker, subject: &Subject) -> Result<bool> {
        let mut test = SameFault { checker, subject, fault: &self.fault, needs_guard_off: false };
        Ok(test.are_interesting(&[&self.program])?[0])
    }

    /// Whether each try would cost seconds: a wait for a hang, or a new start of TensorFlow.
    pub fn is_slow_to_reduce(&self) -> bool {
        let restarts_slowly = self.subject.as_outside().is_some_and(Outside::restarts_slowly);
        self.breaks_the_tool() && (self.fault.failure.kind == Kind::Hang || restarts_slowly)
    }

    /// Whether an outside tool died or hung.
    pub fn breaks_the_tool(&self) -> bool {
        let failure = &self.fault.failure;
        self.subject.as_outside().is_some()
            && matches!(failure.kind, Kind::Crash | Kind::Hang)
            && failure.input.is_none()
    }

    /// Puts the guilty pass of an outside tool, and its pattern if that can be had, in the blame.
    pub fn name_cause(&mut self, checker: &mut Checker) -> Result<()> {
        if let Some(outside) = self
            .subject
            .as_outside()
            .filter(|_| !self.fault.blame.is_empty() || !interrupt::is_requested())
        {
            self.fault.blame = outside.blame(checker, self)?;
        }
        Ok(())
    }

    /// Removes the passes that the failure does not need, and tells whether there were any.
    pub fn drop_passes(&mut self, checker: &mut Checker) -> Result<bool> {
        let count = self.subject.pass_names().len();
        for index in (0..count).rev() {
            if self.subject.pass_names().len() == 1 {
                break;
            }
            let shorter = self.subject.with_passes(|position| position != index);
            if self.fails_alike(checker, &shorter)? {
                self.subject = shorter;
            }
        }
        Ok(self.subject.pass_names().len() < count)
    }
}
