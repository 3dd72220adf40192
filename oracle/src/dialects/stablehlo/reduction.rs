//! Reductions, scatters and `map`.

use std::rc::Rc;

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{self, Binary, Grouping, Movement, PADDING};

use super::combine::{Body, Row, give_rows, promoted, reconcile, row_at, undecided};
use super::{are_indices_open, expect_same_shape, operands};
use crate::freedom::Freedom;
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&REDUCE, |machine, op| {
        reduce(machine, op, |ir, shape| Grouping::along(shape, &ints(ir, op, "dimensions")?))
    });
    semantics.op(&REDUCE_WINDOW, |machine, op| {
        reduce(machine, op, |ir, shape| Grouping::windows(shape, &window(ir, op, shape.len())?))
    });
    semantics.op(&SCATTER, scatter);
    semantics.op(&SELECT_AND_SCATTER, select_and_scatter);
    semantics.op(&MAP, map);
}

fn pay_for(machine: &mut Machine, op: Op, grouping: &Grouping) -> Step {
    machine.spend_elements(op, grouping.group_size() * grouping.shape().iter().product::<usize>())
}

/// An implementation may mix in the initial values any number of times, so they leave the result
/// open unless that makes no difference.
fn reduce(
    machine: &mut Machine,
    op: Op,
    plan: impl FnOnce(&Ir, &[usize]) -> tensor::Result<Grouping>,
) -> Step {
    let (tensors, body) = (operands(machine, op)?, Body::of(machine, op, 0));
    let (inputs, inits) = tensors.split_at(tensors.len() / 2);
    expect_same_shape(op, inputs)?;
    let (inputs, inits) =
        (promoted(machine, op, inputs)?, row_at(op, &promoted(machine, op, inits)?, 0)?);
    let grouping = plan(machine.ir, inputs[0].shape()).or_stop(op)?;
    pay_for(machine, op, &grouping)?;
    if let Some(reductions) = body.reductions(machine.ir) {
        let tracking = machine.tracking(Tracking::Strict);
        let result = |index: usize| {
            reduce_by(reductions[index], &inputs[index], &inits[index], &grouping, tracking)
        };
        let results: Vec<_> =
            (0..inputs.len()).map(result).collect::<Result<_, _>>().or_stop(op)?;
        return machine.give_tensors(op, results);
    }
    let combine = |members: &[usize]| {
        let row =
            |&at: &usize| if at == PADDING { Ok(inits.clone()) } else { row_at(op, &inputs, at) };
        let rows: Vec<Row> = members.iter().map(row).collect::<Step<_>>()?;
        let total = body.fold(machine, &inits, &rows)?;
        match rows.split_last().filter(|_| machine.state.mode == Mode::Possible) {
            Some((last, others)) => {
                let total = reconcile(&total, &body.fold(machine, last, others.iter().rev())?);
                let halved = body.fold_halves(machine, &rows)?;
                Ok(reconcile(&total, &body.fold(machine, &halved, [&inits])?))
            }
            None => Ok(total),
        }
    };
    let rows: Vec<Row> = grouping.map(combine).collect::<Step<_>>()?;
    give_rows(machine, op, grouping.shape(), &rows)
}

fn reduce_by(
    reduction: Binary,
    input: &TensorValue,
    init: &TensorValue,
    grouping: &Grouping,
    tracking: Tracking,
) -> tensor::Result<TensorValue> {
    let bits = init.nominal().bits()[0];
    let is_neutral =
        reduction.identity(init.element()) == Some(bits) || (reduction == Binary::Add && bits == 0);
    if tracking == Tracking::Off || (is_neutral && init.is_exact()) {
        return input.reduce_from(bits, reduction, grouping, tracking);
    }
    let nominal = TensorValue::exact(input.nominal().reduce(reduction, grouping, bits)?);
    if matches!(reduction, Binary::Add | Binary::Multiply | Binary::Xor) {
        return Ok(nominal.undecided_if(true));
    }
    let without = input.reduce(reduction, grouping, tracking)?;
    Ok(nominal.or(&without).or(&without.binary(reduction, init, tracking)?))
}

/// Combines each update into the element of `inputs` at its target, unless that is [`PADDING`].
/// `is_open` says whether a target that gets this many updates is left undecided.
fn combine_updates(
    machine: &mut Machine,
    op: Op,
    body: &Body,
    [inputs, updates]: [&[Rc<TensorValue>]; 2],
    targets: &[usize],
    is_open: impl Fn(usize) -> bool,
) -> Step<Vec<TensorValue>> {
    let mut order: Vec<usize> =
        (0..targets.len()).filter(|&update| targets[update] != PADDING).collect();
    order.sort_by_key(|&update| targets[update]);
    let count = inputs[0].nominal().len();
    let (mut sources, mut totals): (Vec<usize>, Vec<Row>) = ((0..count).collect(), Vec::new());
    for group in order.chunk_by(|&a, &b| targets[a] == targets[b]) {
        let target = targets[group[0]];
        let rows: Vec<Row> =
            group.iter().map(|&update| row_at(op, updates, update)).collect::<Step<_>>()?;
        let total = body.accumulate(machine, &row_at(op, inputs, target)?, &rows)?;
        sources[target] = count + totals.len();
        totals.push(if machine.state.mode == Mode::Possible && is_open(group.len()) {
            undecided(&total)
        } else {
            total
        });
    }
    let placement =
        Movement::new(&[count + totals.len()], inputs[0].shape(), sources).or_stop(op)?;
    let result = |(index, input): (usize, &Rc<TensorValue>)| {
        let changed = TensorValue::from_scalars(
            input.element(),
            &[totals.len()],
            totals.iter().map(|row| &*row[index]),
        )?;
        TensorValue::assemble(&placement, &[input, &changed])
    };
    inputs.iter().enumerate().map(result).collect::<Result<_, _>>().or_stop(op)
}

fn scatter(machine: &mut Machine, op: Op) -> Step {
    let (ir, tensors) = (machine.ir, operands(machine, op)?);
    let count = tensors.len() / 2;
    let (inputs, indices) = (promoted(machine, op, &tensors[..count])?, &tensors[count]);
    let updates = promoted(machine, op, &tensors[count + 1..])?;
    expect_same_shape(op, &inputs).and_then(|()| expect_same_shape(op, &updates))?;
    let starts = indices.nominal().to_ints().or_stop(op)?;
    let targets = index_axes(ir, op)
        .and_then(|axes| {
            axes.scatter_targets(inputs[0].shape(), indices.shape(), &starts, updates[0].shape())
        })
        .or_stop(op)?;
    let body = Body::of(machine, op, 0);
    let breaks_promise = |updates| updates > 1 && flag(ir, op, "unique_indices");
    let results =
        combine_updates(machine, op, &body, [&inputs, &updates], &targets, breaks_promise)?;
    let is_open =
        are_indices_open(ir, op, indices, machine.tracking(Tracking::Strict)).or_stop(op)?;
    machine.give_tensors(op, results.into_iter().map(|result| result.undecided_if(is_open)))
}

/// The candidate that `select` keeps when it sees them in this order, and whether that is certain.
fn choose(
    machine: &mut Machine,
    op: Op,
    select: &Body,
    operand: &[Rc<TensorValue>],
    candidates: impl Iterator<Item = usize>,
) -> Step<(usize, bool)> {
    let (mut chosen, mut is_certain) = (PADDING, true);
    for candidate in candidates.filter(|&at| at != PADDING) {
        if chosen != PADDING {
            let pair = [row_at(op, operand, chosen)?, row_at(op, operand, candidate)?];
            let (keeps, is_decided) = select.test(machine, pair.iter().flatten())?;
            is_certain &= is_decided;
            if keeps {
                continue;
            }
        }
        chosen = candidate;
    }
    Ok((chosen, is_certain))
}

fn select_and_scatter(machine: &mut Machine, op: Op) -> Step {
    let (ir, tensors, is_tracked) =
        (machine.ir, operands(machine, op)?, machine.state.mode == Mode::Possible);
    let (operand, shape) = (&tensors[..1], tensors[0].shape());
    let (source, init) =
        (promoted(machine, op, &tensors[1..2])?, promoted(machine, op, &tensors[2..])?);
    let grouping = window(ir, op, shape.len())
        .and_then(|window| Grouping::windows(shape, &window))
        .or_stop(op)?;
    if grouping.shape() != source[0].shape() {
        return StopKind::Error.at(op, "the source needs an element for each window");
    }
    pay_for(machine, op, &grouping)?;
    let select = Body::of(machine, op, 0);
    // The order within a window is free, so a tie may go to any of its elements.
    let mut is_contested = vec![false; operand[0].nominal().len()];
    let target = |members: &[usize]| {
        let (chosen, is_certain) = choose(machine, op, &select, operand, members.iter().copied())?;
        if is_tracked
            && (!is_certain
                || choose(machine, op, &select, operand, members.iter().rev().copied())?
                    != (chosen, true))
        {
            members.iter().filter(|&&at| at != PADDING).for_each(|&at| is_contested[at] = true);
        }
        Ok(chosen)
    };
    let targets: Vec<usize> = grouping.map(target).collect::<Step<_>>()?;
    let (body, init) = (Body::of(machine, op, 1), row_at(op, &init, 0)?);
    let init_counts = is_tracked && body.apply(machine, [&init[0]; 2])? != init;
    let start = [Rc::new(init[0].broadcast_to(shape).or_stop(op)?.into_owned())];
    let result = combine_updates(machine, op, &body, [&start, &source], &targets, |_| init_counts)?
        .remove(0);
    let freedom =
        |at: usize| if is_contested[at] { Freedom::Undecided } else { result.freedom(at) };
    machine.give_tensors(op, [TensorValue::with_freedom(result.nominal().clone(), freedom)])
}

fn map(machine: &mut Machine, op: Op) -> Step {
    let (inputs, body) = (operands(machine, op)?, Body::of(machine, op, 0));
    expect_same_shape(op, &inputs)?;
    let apply = |at| body.apply(machine, &row_at(op, &inputs, at)?);
    let rows: Vec<Row> = (0..inputs[0].nominal().len()).map(apply).collect::<Step<_>>()?;
    give_rows(machine, op, inputs[0].shape(), &rows)
}
