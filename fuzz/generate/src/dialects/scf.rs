//! Structured branches and loops.

use passfuzz_engine::dialects::arith::{ADDI, IntPredicate, SUBI};
use passfuzz_engine::dialects::scf::*;

use super::arith::{binary, compare_ints, condition, favour_condition};
use super::counters::{Range, inner_range, range, subscript, tile_length};
use crate::prelude::*;

pub const BRANCHES: &[Production] = productions! {
    12, [IF] => if_op;
    3, [INDEX_SWITCH] => index_switch;
    3, [EXECUTE_REGION] => execute_region;
};

pub const LOOPS: &[Production] = productions! {
    9, [FOR] => for_op;
    2, [FOR] => perfect_nest;
    6, [WHILE] => while_op;
};

/// Ends the alternative `bodies`, and adds the op that holds them.
fn finish_branches(g: &mut Generator, mut state: OpState, bodies: &mut [Body]) -> Option<()> {
    state.results = g.join(bodies, &OpState::new(&YIELD))?;
    state.regions.extend(bodies.iter().map(|body| body.region));
    if state.def == &IF && state.results.is_empty() && g.choices.chance(50) {
        g.ir.erase_block(bodies[1].block);
    }
    g.emit(state).map(drop)
}

fn if_op(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let condition = g.may_nest().then(|| condition(g))??;
    if !g.choices.chance(25) {
        return if_on(g, def, condition, |g| g.some_statements(), true);
    }
    // As in imperative code: ifs for their effects alone, on one condition after another, or nested.
    let other = super::arith::condition(g)?;
    let effects = |g: &mut Generator| {
        let start = g.scope.len();
        g.some_statements();
        let added = g.scope[start..].to_vec();
        super::func::observe_unused(g, &added);
    };
    match g.choices.below(3) {
        0 => if_on(g, def, condition, |g| _ = if_on(g, def, other, effects, false), false),
        1 => if_on(g, def, condition, effects, false)
            .and_then(|()| if_on(g, def, condition, effects, true)),
        _ => if_on(g, def, condition, effects, false),
    }
}

/// Adds an `scf.if` with what `fill` adds in each region; without results it may have only one.
fn if_on(
    g: &mut Generator,
    def: &'static OpDef,
    condition: Value,
    fill: impl Fn(&mut Generator),
    has_results: bool,
) -> Option<()> {
    let taken = g.lanes_where(|lane| g.known_int(condition, lane).is_some_and(Int::is_one));
    let mut bodies = [taken, g.active & !taken].map(|active| g.body(&[], active));
    let filled = if has_results || g.choices.chance(40) { 2 } else { 1 };
    for body in &mut bodies[..filled] {
        g.inside(body, |g| {
            favour_condition(g, condition);
            fill(g);
            if !has_results {
                g.place(OpState::new(&YIELD));
            }
        });
    }
    let state = OpState::new(def).operands(&[condition]);
    if has_results {
        return finish_branches(g, state, &mut bodies);
    } else if filled == 1 {
        g.ir.erase_block(bodies[1].block);
    }
    g.emit(state.region(bodies[0].region).region(bodies[1].region)).map(drop)
}

/// At most `count` distinct case values for a switch on `selector`: ones that it takes, and near
/// misses.
pub fn case_values(g: &mut Generator, selector: Value, count: usize) -> Option<List<Int>> {
    let width = g.ir.type_of(selector).int_width()?;
    let mut cases = List::new();
    for _ in 0..3 * count {
        let known = g.sample(selector).and_then(Val::as_int).filter(|_| g.choices.chance(80));
        let case = match known {
            Some(known) => g.choices.int_near(known),
            None => g.choices.int(width),
        };
        if cases.len() < count && !cases.contains(&case) {
            cases.push(case);
        }
    }
    Some(cases)
}

/// The position of the case that `selector` takes on an input, counting the default as 0.
pub fn case_taken(g: &Generator, selector: Value, cases: &[Int], lane: usize) -> usize {
    cases
        .iter()
        .position(|&case| g.known_int(selector, lane) == Some(case))
        .map_or(0, |index| index + 1)
}

fn index_switch(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let selector = g
        .may_nest()
        .then(|| g.value(Type::INDEX))?
        .filter(|&value| g.is_always(value, |_| true))?;
    let count = g.choices.pick(&[0, 1, 1, 2, 2, 3]);
    let mut cases = case_values(g, selector, count)?;
    // Anywhere but first, mlir-opt takes the greatest index for a duplicate.
    cases.sort_by_key(|&case| case != Int::signed_max(case.width()));
    let mut bodies = Vec::new();
    for region in 0..=cases.len() {
        let mut body =
            g.body(&[], g.lanes_where(|lane| case_taken(g, selector, &cases, lane) == region));
        g.inside(&mut body, |g| g.some_statements());
        bodies.push(body);
    }
    let cases: List<_> = cases.iter().map(|case| case.signed() as i64).collect();
    let state = OpState::new(def)
        .operands(&[selector])
        .attr("cases", g.ir.dense_array_attr(Type::I64, &cases));
    finish_branches(g, state, &mut bodies)
}

fn execute_region(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let mut body = g.may_nest().then(|| g.body(&[], g.active))?;
    g.inside(&mut body, |g| {
        if g.choices.chance(50) {
            super::cf::blocks(g);
        }
        g.some_statements();
    });
    let state = super::arith::with_flags(g, OpState::new(def));
    finish_branches(g, state, &mut [body])
}

/// What a loop body yields for the `carried` arguments, and further values that it has left unused.
fn next_values(
    g: &mut Generator,
    carried: &[Value],
    own: &[Value],
) -> Option<(List<Value>, Vec<Value>)> {
    let unused = g.unused(own);
    let mut next = g.values_from(unused.clone(), &g.ir.types_of(carried))?;
    for (next, &argument) in next.iter_mut().zip(carried) {
        if g.choices.chance(12) {
            *next = argument;
        }
    }
    let extra = unused.into_iter().filter(|value| !next.contains(value)).collect();
    Some((next, extra))
}

fn for_body(g: &mut Generator, range: Range, initial: &[Value]) -> Body {
    let running = g.lanes_where(|lane| range.trips(g, lane) > Some(0));
    g.body(&[&[range.lower], initial].concat(), running)
}

/// Adds the loop `state` with its finished `body`, and gives its results.
fn emit_for(
    g: &mut Generator,
    state: OpState,
    range: Range,
    initial: &[Value],
    body: &Body,
) -> Option<List<Value>> {
    let state = state.operands(&[range.lower, range.upper, range.step]).operands(initial);
    let op = g.emit(state.results(&g.ir.types_of(initial)).region(body.region))?;
    Some(g.ir.results(op).collect())
}

/// A loop that holds nothing but another, as those over tiles and over matrices do.
fn perfect_nest(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let state = g.may_nest().then(|| super::arith::with_flags(g, OpState::new(def)))?;
    let outer = range(g, def, state.properties[0].is_some())?;
    let (inner, initial) = (inner_range(g, outer)?, g.some_values(2));
    let mut outer_body = for_body(g, outer, &initial);
    let (row, passed) = (outer_body.arguments[0], List::from(&outer_body.arguments[1..]));
    g.inside(&mut outer_body, |g| {
        let mut body = for_body(g, inner, &passed);
        let (column, carried) = (body.arguments[0], List::from(&body.arguments[1..]));
        g.inside(&mut body, |g| {
            if g.choices.chance(50) {
                binary(g, &ADDI, row, column);
            }
            g.some_statements();
        });
        let own = body.values.clone();
        g.inside(&mut body, |g| {
            let (next, extra) = next_values(g, &carried, &own)?;
            super::func::observe_unused(g, &extra);
            Some(g.place(OpState::new(&YIELD).operands(&next)))
        })?;
        let results = emit_for(g, state.clone(), inner, &passed, &body)?;
        Some(g.place(OpState::new(&YIELD).operands(&results)))
    })?;
    emit_for(g, state, outer, &initial, &outer_body).map(drop)
}

fn for_op(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let state = g.may_nest().then(|| super::arith::with_flags(g, OpState::new(def)))?;
    let range = range(g, def, state.properties[0].is_some())?;
    let mut initial = g.some_values(3);
    let ty = g.ir.type_of(range.lower);
    let subscript = if g.choices.chance(20) { subscript(g, ty)? } else { List::new() };
    let mut body = for_body(g, range, &initial);
    let counter = body.arguments[0];
    // A counter that makes a subscript is seldom used for anything else.
    body.values.retain(|&value| value != counter || subscript.is_empty());
    g.inside(&mut body, |g| {
        subscript.iter().try_fold(counter, |value, &(def, other)| binary(g, def, value, other));
        if g.choices.chance(12) {
            tile_length(g, range, counter);
        }
        // The bounds are what make an op safe only inside the loop.
        if g.choices.chance(30) {
            g.favour(range.upper);
        }
        g.some_statements();
    });
    let (carried, own) = (List::from(&body.arguments[1..]), body.values.clone());
    let extra = g.inside(&mut body, |g| {
        let (next, extra) = next_values(g, &carried, &own)?;
        g.place(OpState::new(&YIELD).operands(&next).operands(&extra));
        Some(g.ir.types_of(&extra))
    })?;
    for ty in extra {
        g.ir.add_argument(body.block, ty);
        initial.push(g.value(ty)?);
    }
    emit_for(g, state, range, &initial, &body).map(drop)
}

fn while_op(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let is_unsigned = g.choices.chance(15);
    let range = g.may_nest().then(|| range(g, def, is_unsigned))??;
    // Half of them are plain counted loops, as a front end writes a `for`.
    let (is_plain, counts_down) = (g.choices.chance(50), g.choices.chance(15));
    let (start, end) =
        if counts_down { (range.upper, range.lower) } else { (range.lower, range.upper) };
    let mut initial = g.some_values(3);
    let slot = g.choices.below(initial.len() + 1);
    initial.insert(slot, start);

    let mut before = g.body(&initial, g.active);
    let (arguments, counter) = (before.arguments.clone(), before.arguments[slot]);
    let (forwarded, running) = g.inside(&mut before, |g| {
        let (own, mut forwarded) = (g.scope.len(), arguments.clone());
        if !is_plain {
            g.some_statements();
            forwarded.retain(|value| *value == counter || g.choices.chance(80));
            let added = g.scope[own..].to_vec();
            forwarded.extend(g.unused(&added));
            forwarded.extend(g.some_values(1));
            g.choices.shuffle(&mut forwarded);
        }
        let (low, high) = if counts_down { (end, counter) } else { (counter, end) };
        let (below, above) = if is_unsigned {
            (IntPredicate::Ult, IntPredicate::Ugt)
        } else {
            (IntPredicate::Slt, IntPredicate::Sgt)
        };
        let goes_on = if g.choices.chance(75) {
            compare_ints(g, below, low, high)
        } else {
            compare_ints(g, above, high, low)
        }?;
        if !is_plain && g.choices.chance(15) {
            forwarded.push(goes_on);
        }
        // A loop that was lifted from branches has its body under its condition.
        if !is_plain && g.may_nest() && g.choices.chance(25) {
            let start = g.scope.len();
            if_on(g, &IF, goes_on, |g| g.some_statements(), true);
            forwarded.extend(g.scope[start..].iter().copied());
        }
        if !is_plain && g.choices.chance(25) {
            forwarded
                .push(forwarded[forwarded.len() - 1 - g.choices.below(forwarded.len().min(2))]);
        }
        g.place(OpState::new(&CONDITION).operands(&[goes_on]).operands(&forwarded));
        Some((forwarded, g.lanes_where(|lane| g.known_int(goes_on, lane).is_some_and(Int::is_one))))
    })?;

    let mut after = g.body(&forwarded, running);
    let counter = after.arguments[forwarded.iter().position(|&value| value == counter)?];
    g.inside(&mut after, |g| g.some_statements());
    let (carried, own) =
        (if is_plain { after.arguments.clone() } else { initial.clone() }, after.values.clone());
    g.inside(&mut after, |g| {
        let (mut next, _) = next_values(g, &carried, &own)?;
        next[slot] = binary(g, if counts_down { &SUBI } else { &ADDI }, counter, range.step)?;
        Some(g.place(OpState::new(&YIELD).operands(&next)))
    })?;
    let state = OpState::new(def).operands(&initial).results(&g.ir.types_of(&forwarded));
    g.emit(state.region(before.region).region(after.region)).map(drop)
}
