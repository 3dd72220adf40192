//! Ordinary statements of a chosen kind, and dense traffic on a few variables.

use passfuzz_engine::dialects::tf;

use crate::Feature;
use crate::dialects::tf::{access, data, is_variable, new_variable, variable};
use crate::prelude::*;

/// Adds one of the profile's ordinary statements, about an op that passes `test`.
pub(super) fn statement_where(
    g: &mut Generator,
    test: impl Fn(&'static OpDef) -> bool,
) -> Option<()> {
    let all = g.settings.profile.productions.iter().copied().flatten();
    let fitting =
        all.filter(|found| test(found.op) && g.settings.vocabulary.allows(Feature::Op(found.op)));
    let fitting: Vec<_> = fitting.collect();
    (0..4).find_map(|_| {
        let production = fitting.get(g.choices.below(fitting.len()))?;
        (production.emit)(g, production.op)
    })
}

pub(super) fn ordinary(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    statement_where(g, |other| other == def)
}

/// The ops that `add` appends to the current block.
pub(super) fn added_by<T>(g: &mut Generator, add: impl FnOnce(&mut Generator) -> T) -> Vec<Op> {
    let last = g.ir.last_op(g.block);
    add(g);
    let first = last.map_or(g.ir.first_op(g.block), |last| g.ir.next_op(last));
    std::iter::successors(first, |&op| g.ir.next_op(op)).collect()
}

/// Runs `add`, and takes the values that it offers out of the scope again.
pub(super) fn hidden<T>(
    g: &mut Generator,
    add: impl FnOnce(&mut Generator) -> T,
) -> (T, Vec<Value>) {
    let known = g.scope.len();
    (add(g), g.scope.split_off(known.min(g.scope.len())))
}

pub(super) fn on_some_device(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let device = g.choices.chance(15).then(|| g.ir.string_attr("/device:CPU:0"));
    let op = *added_by(g, |g| ordinary(g, def)).last()?;
    g.ir.set_attr(op, "device", device);
    Some(())
}

pub(super) fn some_data(g: &mut Generator, most: usize) -> List<Value> {
    (0..g.choices.below(most + 1)).filter_map(|_| data(g)).collect()
}

/// Reads or writes one of the oldest variables in scope, so that accesses often meet.
pub(super) fn busy_access(g: &mut Generator) -> Option<()> {
    let oldest =
        g.scope.iter().take(64).copied().filter(|&value| is_variable(&g.ir, g.ir.type_of(value)));
    let handle = g.choices.pick_from(oldest.take(2)).or_else(|| variable(g))?;
    access(g, handle).map(drop)
}

pub(super) fn apply_momentum(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let gradient =
        g.value_where(|ir, ty| ir.static_shape(ty).is_some() && ir.element_type(ty) == Type::F32)?;
    let content = g.ir.type_of(gradient);
    let (handle, scalar) = (tf::handle_type(&g.ir, content), g.ir.tensor_type(&[], Type::F32));
    let variable = g
        .existing(|g, value| g.ir.type_of(value) == handle)
        .or_else(|| new_variable(g, content))?;
    let operands =
        [variable, new_variable(g, content)?, g.value(scalar)?, gradient, g.value(scalar)?];
    let is_nesterov = g.ir.bool_attr(g.choices.chance(30));
    g.emit(OpState::new(def).operands(&operands).attr("use_nesterov", is_nesterov)).map(drop)
}
