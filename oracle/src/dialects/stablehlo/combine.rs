//! Applying an op's region to single elements.
//!
//! The order in which a region combines elements is the implementation's choice. For a region that
//! is one of the usual reductions the kernels bound every order. Any other is run in several orders,
//! and its result is undecided if they disagree.

use std::rc::Rc;

use passfuzz_engine::tensor::{Binary, Grouping, Tensor};

use super::elementwise::operator;
use super::straight_line::StraightLine;
use crate::prelude::*;

/// How many of the updates to one element each get a turn to be the last.
const MOST_ROTATIONS: usize = 16;

/// One element of each of several tensors, each as a tensor of rank 0.
pub(super) type Row = List<Rc<TensorValue>>;

pub(super) fn row_at(op: Op, tensors: &[Rc<TensorValue>], position: usize) -> Step<Row> {
    tensors.iter().map(|tensor| tensor.scalar_at(position).map(Rc::new).or_stop(op)).collect()
}

pub(super) fn undecided(row: &Row) -> Row {
    row.iter().map(|scalar| Rc::new(TensorValue::undecided(scalar.nominal().clone()))).collect()
}

/// Sets the results of `op`, which have this shape, from a row for each position.
pub(super) fn give_rows(machine: &mut Machine, op: Op, shape: &[usize], rows: &[Row]) -> Step {
    let column = |index: usize| {
        let scalars = rows.iter().map(|row| &*row[index]);
        TensorValue::from_scalars(machine.result_element(op, index)?, shape, scalars).or_stop(op)
    };
    let results: Vec<_> = (0..machine.ir.results(op).len()).map(column).collect::<Step<_>>()?;
    machine.give_tensors(op, results)
}

/// Converts each tensor to the element type of the matching result.
pub(super) fn promoted(machine: &Machine, op: Op, tensors: &[Rc<TensorValue>]) -> Step<Row> {
    let promote =
        |(index, tensor): (usize, &Rc<TensorValue>)| match machine.result_element(op, index)? {
            element if element == tensor.element() => Ok(tensor.clone()),
            element => {
                tensor.convert(element, machine.tracking(Tracking::Strict)).map(Rc::new).or_stop(op)
            }
        };
    tensors.iter().enumerate().map(promote).collect()
}

fn bits_of<'a>(
    scalars: impl IntoIterator<Item = &'a Rc<TensorValue>>,
) -> impl Iterator<Item = u64> {
    scalars.into_iter().map(|scalar| scalar.nominal().bits()[0])
}

/// A region of an op that takes and gives tensors of rank 0.
pub(super) struct Body {
    op: Op,
    block: Block,
    compiled: Option<StraightLine>,
}

impl Body {
    pub fn of(machine: &mut Machine, op: Op, region: usize) -> Self {
        let block = machine.ir.body(op, region);
        let compiled =
            (machine.state.mode == Mode::Nominal).then(|| StraightLine::compile(machine, block));
        Self { op, block, compiled: compiled.flatten() }
    }

    pub fn apply<'a>(
        &self,
        machine: &mut Machine,
        arguments: impl IntoIterator<Item = &'a Rc<TensorValue>>,
    ) -> Step<Row> {
        if let Some(compiled) = &self.compiled {
            machine.spend(self.op, compiled.fuel())?;
            let scalar = |(element, bits)| {
                Ok(Rc::new(Tensor::splat(element, &[], bits).or_stop(self.op)?.into()))
            };
            return compiled.run(bits_of(arguments)).map(scalar).collect();
        }
        let ir = machine.ir;
        let arguments = arguments.into_iter().map(|argument| Val::Object(argument.clone()));
        machine.set_all(ir.arguments(self.block).iter().copied(), arguments);
        let events = machine.state.trace.len();
        let (exit, accesses) = machine.noting(|machine| machine.run_from(self.op, self.block));
        let exit = exit?;
        if !accesses.is_empty() || machine.state.trace.len() > events {
            return StopKind::Undecided
                .at(self.op, "the order of the effects in its region is free");
        }
        machine.tensors(self.op, ir.operands(exit))
    }

    /// Runs a predicate. Gives its nominal answer, and whether that is the only possible one.
    pub fn test<'a>(
        &self,
        machine: &mut Machine,
        arguments: impl IntoIterator<Item = &'a Rc<TensorValue>>,
    ) -> Step<(bool, bool)> {
        if let Some(compiled) = &self.compiled {
            machine.spend(self.op, compiled.fuel())?;
            return Ok((compiled.run(bits_of(arguments)).any(|(_, bits)| bits == 1), true));
        }
        let answer = self.apply(machine, arguments)?;
        Ok((answer[0].nominal().bits() == [1], answer[0].is_exact()))
    }

    /// The reduction that gives each result from the two matching arguments, if that is all it does.
    pub fn reductions(&self, ir: &Ir) -> Option<List<Binary>> {
        let (arguments, results) =
            (ir.arguments(self.block), ir.operands(ir.terminator(self.block)));
        let reduction = |(index, &result): (usize, &Value)| {
            let (op, [a, b]) =
                (ir.defining_op(result)?, [arguments[index], arguments[results.len() + index]]);
            let (operator, element) =
                (operator(ir.def(op))?, ir.element_type(ir.type_of(result)).as_scalar()?);
            operator
                .identity(element)
                .and((ir.operands(op) == [a, b] || ir.operands(op) == [b, a]).then_some(operator))
        };
        let has_nothing_else = ir.ops(self.block).count() == results.len() + 1;
        results
            .iter()
            .enumerate()
            .map(reduction)
            .collect::<Option<_>>()
            .filter(|_| has_nothing_else)
    }

    /// Combines `first` with each of `rest` in turn.
    pub fn fold<'a>(
        &self,
        machine: &mut Machine,
        first: &Row,
        rest: impl IntoIterator<Item = &'a Row>,
    ) -> Step<Row> {
        rest.into_iter()
            .try_fold(first.clone(), |total, row| self.apply(machine, total.iter().chain(row)))
    }

    /// Combines one or more rows as a balanced tree.
    pub fn fold_halves(&self, machine: &mut Machine, rows: &[Row]) -> Step<Row> {
        if let [only] = rows {
            return Ok(only.clone());
        }
        let (left, right) = rows.split_at(rows.len() / 2);
        let (left, right) = (self.fold_halves(machine, left)?, self.fold_halves(machine, right)?);
        self.fold(machine, &left, [&right])
    }

    /// Combines `first` with all of `updates`, whose order is free.
    pub fn accumulate(&self, machine: &mut Machine, first: &Row, updates: &[Row]) -> Step<Row> {
        let total = self.fold(machine, first, updates)?;
        if machine.state.mode == Mode::Nominal || updates.len() < 2 {
            return Ok(total);
        }
        let Some(reductions) = self.reductions(machine.ir) else {
            let total = reconcile(&total, &self.fold(machine, first, updates.iter().rev())?);
            return (1..updates.len().min(MOST_ROTATIONS)).try_fold(total, |total, turn| {
                let rotated = updates[turn..].iter().chain(&updates[..turn]);
                Ok(reconcile(&total, &self.fold(machine, first, rotated)?))
            });
        };
        let bound = |(index, reduction): (usize, Binary)| {
            let terms = std::iter::once(first).chain(updates).map(|row| &*row[index]);
            let terms =
                TensorValue::from_scalars(first[index].element(), &[updates.len() + 1], terms)?;
            let any_order = terms.reduce(
                reduction,
                &Grouping::along(terms.shape(), &[0])?,
                Tracking::Strict,
            )?;
            Ok(Rc::new(total[index].or(&any_order)))
        };
        reductions.into_iter().enumerate().map(|entry| bound(entry).or_stop(self.op)).collect()
    }
}

/// What two orders gave, if they agree; otherwise the order matters, and anything is possible.
pub(super) fn reconcile(nominal: &Row, other: &Row) -> Row {
    let pairs = || nominal.iter().zip(other);
    match pairs().all(|(a, b)| a.admits(b) && b.admits(a)) {
        true => pairs().map(|(a, b)| Rc::new(a.or(b))).collect(),
        false => undecided(nominal),
    }
}
