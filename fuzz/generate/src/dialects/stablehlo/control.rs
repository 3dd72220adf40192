//! Branches, loops, calls, tuples and barriers.

use passfuzz_engine::dialects::func;
use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::Comparison;

use super::elementwise::{combine, predicate};
use super::movement::{moved, slice_at};
use super::values::*;
use crate::dialects::func::new_callee;
use crate::prelude::*;

pub(super) const PRODUCTIONS: &[Production] = productions! {
    4, [IF, CASE] => branch;
    6, [WHILE] => counted_loop;
    2, [func::CALL, COMPOSITE] => call;
    1, [TUPLE, GET_TUPLE_ELEMENT] => tuple;
    2, [OPTIMIZATION_BARRIER] => barrier;
};

/// One element of some tensor, with rank 0.
fn some_element(g: &mut Generator) -> Option<Operand> {
    let x = operand(g, |shape, _| !shape.contains(&0))?;
    if x.rank() == 0 {
        return Some(x);
    }
    let starts: Vec<i64> = x.shape.iter().map(|&length| g.choices.below(length) as i64).collect();
    let limits = starts.iter().map(|start| start + 1).collect();
    let one = slice_at(g, &x, &[starts, limits, vec![1; x.rank()]])?;
    moved(g, &RESHAPE, &one, &[], &[])
}

/// What a selector holds on an input, if that is decided.
fn known_selector(g: &Generator, selector: Value, lane: usize) -> Option<i64> {
    g.known(selector, lane)?.to_tensor()?.decided()?.to_ints().ok()?.first().copied()
}

fn selector(g: &mut Generator, element: ScalarType) -> Option<Value> {
    if g.choices.chance(25) {
        let value = g.choices.between(-1, 3) % if element == I32 { 4 } else { 2 };
        return int_constant(g, element, &[], &[value]);
    }
    let x = some_element(g)?;
    match element {
        ScalarType::BOOL => predicate(g, &x),
        _ => add(g, op(g, &CONVERT).operands(&[x.value]).result(tensor_type(g, &[], element))),
    }
}

fn branch(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    g.may_nest().then_some(())?;
    let (element, count) =
        if def == &IF { (ScalarType::BOOL, 2) } else { (I32, 1 + g.choices.below(3)) };
    let selector = selector(g, element)?;
    g.lanes().all(|lane| known_selector(g, selector, lane).is_some()).then_some(())?;
    let taken = |g: &Generator, lane| {
        let value = known_selector(g, selector, lane).unwrap_or(0);
        if def == &IF { usize::from(value == 0) } else { (value as usize).min(count - 1) }
    };
    let mut bodies = Vec::new();
    for index in 0..count {
        let mut body = g.body(&[], g.lanes_where(|lane| taken(g, lane) == index));
        g.inside(&mut body, |g| g.some_statements());
        bodies.push(body);
    }
    let mut state = op(g, def).operands(&[selector]);
    state.results = g.join(&mut bodies, &FLAVOR.returning(&g.ir, &[]))?;
    state.regions.extend(bodies.iter().map(|body| body.region));
    g.emit(state).map(drop)
}

fn counted_loop(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    g.may_nest().then_some(())?;
    let trips = g.choices.pick(&[0, 1, 2, 2, 3, 3]);
    let mut initial = g.some_values(3);
    if let Some(&last) = initial.last().filter(|_| g.choices.chance(30)) {
        initial.extend(g.value(g.ir.type_of(last)));
    }
    let [start, limit, step] = [0, trips, 1].map(|value| int_constant(g, I32, &[], &[value]));
    let slot = g.choices.below(initial.len() + 1);
    initial.insert(slot, start?);

    let mut condition = g.body(&initial, g.active);
    let counter = condition.arguments[slot];
    g.inside(&mut condition, |g| {
        let goes_on = match trips {
            0 if g.choices.chance(50) => int_constant(g, ScalarType::BOOL, &[], &[0]),
            _ => add(g, FLAVOR.compare(&g.ir, Comparison::Less, counter, limit?)),
        }?;
        Some(g.place(FLAVOR.returning(&g.ir, &[goes_on])))
    })?;

    let mut body = g.body(&initial, if trips > 0 { g.active } else { 0 });
    g.inside(&mut body, |g| g.some_statements());
    let (carried, own) = (body.arguments.clone(), body.values.clone());
    g.inside(&mut body, |g| {
        let unused = g.unused(&own);
        let mut next = g.values_from(unused, &g.ir.types_of(&carried))?;
        next[slot] = combine(g, &ADD, carried[slot], step?)?;
        Some(g.place(FLAVOR.returning(&g.ir, &next)))
    })?;
    let state = op(g, def).operands(&initial).results(&g.ir.types_of(&initial));
    g.emit(state.region(condition.region).region(body.region)).map(drop)
}

fn call(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let arguments = g.may_nest().then(|| g.some_values(3))?;
    let function = new_callee(g, &arguments);
    let mut state = func::call(&g.ir, function, &arguments);
    if def == &COMPOSITE {
        let named = op(g, def)
            .attr("name", g.ir.string_attr("generated.op"))
            .attr("decomposition", state.take_attr("callee"));
        state = named.operands(&arguments).results(&state.results);
    }
    g.emit(state).map(drop)
}

/// Packs values and takes one out again. The tuple is not offered, as few tools can return one.
fn tuple(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let members = g.some_values(3);
    let (index, types) = (g.choices.pick_from(0..members.len())?, g.ir.types_of(&members));
    let (member, ty) = (types[index], g.ir.intern_type(TypeData::Tuple(types)));
    let tuple = g.emit_value(op(g, &TUPLE).operands(&members).result(ty))?;
    g.scope.pop();
    let state = op(g, &GET_TUPLE_ELEMENT).attr("index", g.ir.signed_attr(Type::I32, index as i64));
    g.emit(state.operands(&[tuple]).result(member)).map(drop)
}

fn barrier(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let values = Some(g.some_values(2)).filter(|values| !values.is_empty())?;
    g.emit(op(g, def).operands(&values).results(&g.ir.types_of(&values))).map(drop)
}
