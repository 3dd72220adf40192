//! Structured branches and loops.

use passfuzz_engine::dialects::arith::{ADDI, ANDI, IntPredicate, SUBI, is_int_or_index};
use passfuzz_engine::dialects::scf::*;

use super::arith::{
    binary, compare_ints, condition, favour_condition, int_constant, small_constant,
};
use crate::Feature;
use crate::prelude::*;

pub const BRANCHES: &[Production] = productions! {
    12, [IF] => if_op;
    3, [INDEX_SWITCH] => index_switch;
    3, [EXECUTE_REGION] => execute_region;
};

pub const LOOPS: &[Production] = productions! {
    10, [FOR] => for_op;
    6, [WHILE] => while_op;
};

/// The most iterations that a loop is made to have on the program's own inputs.
const MOST_TRIPS: u128 = 9;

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

/// The counter of a loop: it goes from `lower` by `step` while it is below `upper`.
#[derive(Clone, Copy)]
struct Range {
    lower: Value,
    upper: Value,
    step: Value,
    is_unsigned: bool,
}

impl Range {
    /// The number of iterations on an input, if the loop is defined there.
    fn trips(self, g: &Generator, lane: usize) -> Option<u128> {
        let [lower, upper, step] =
            [self.lower, self.upper, self.step].map(|value| g.known_int(value, lane));
        let (lower, upper, step) = (lower?, upper?, step.filter(|step| step.signed() > 0)?);
        let is_empty = if self.is_unsigned {
            upper.unsigned() <= lower.unsigned()
        } else {
            upper.signed() <= lower.signed()
        };
        Some(if is_empty {
            0
        } else {
            upper.wrapping_sub(lower).unsigned().div_ceil(step.unsigned())
        })
    }

    fn is_short(self, g: &Generator) -> bool {
        g.lanes().all(|lane| self.trips(g, lane).is_some_and(|trips| trips <= MOST_TRIPS))
    }
}

/// Bounds for a short loop: empty ones, steps that do not divide the range, and ranges that span most
/// of a narrow type all occur, from constants and from values that are only known at run time.
fn range(g: &mut Generator, def: &'static OpDef, is_unsigned: bool) -> Option<Range> {
    let fits = |ty: Type| is_int_or_index(ty) && ty.int_width() > Some(3);
    let ty = Some(g.any_type())
        .filter(|&ty| fits(ty) && g.settings.vocabulary.allows(Feature::FirstOperand(def, ty)));
    let ty = ty.filter(|_| g.choices.chance(75)).unwrap_or(Type::INDEX);
    let width = ty.int_width()?;
    let int = |value: i64| Int::from_signed(width, value.into());
    let trips = g.choices.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5]);
    let (start, stride) = match g.choices.below(8) {
        0 => (g.choices.int(width), int(g.choices.between(1, 3))),
        1 => {
            let stride =
                Int::new(width, Int::all_ones(width).unsigned() / (trips.max(2) as u128 + 1));
            (
                if is_unsigned {
                    int(1)
                } else {
                    Int::signed_min(width).wrapping_add(int(g.choices.between(0, 3)))
                },
                stride,
            )
        }
        _ => (int(g.choices.pick(&[0, 0, 0, 1, 2, -3])), int(g.choices.pick(&[1, 1, 1, 2, 3, 4]))),
    };
    let slack =
        int(g.choices.below(stride.unsigned().min(3) as usize + usize::from(trips == 0)) as i64);
    let constants =
        [start, start.wrapping_add(stride.wrapping_mul(int(trips))).wrapping_sub(slack), stride];
    let [lower, upper, step] = constants.map(|value| int_constant(g, ty, value));
    let mut range = Range { lower: lower?, upper: upper?, step: step?, is_unsigned };

    // Where no input gets, nothing is known, and a value from the scope could make a very long loop.
    let changes: [fn(Range, Value) -> Range; 3] = [
        |range, upper| Range { upper, ..range },
        |range, lower| Range { lower, ..range },
        |range, step| Range { step, ..range },
    ];
    for (change, percent) in changes.into_iter().zip([55, 25, 15]) {
        if g.active != 0 && g.choices.chance(percent) {
            let fitting = g.existing(|g, v| {
                g.ir.type_of(v) == ty && g.ir.constant(v).is_none() && change(range, v).is_short(g)
            });
            range = fitting.map_or(range, |value| change(range, value));
        }
    }
    if g.choices.chance(12) {
        // One tile of a longer loop: a fixed length, from a start that may be anywhere.
        range.lower = g.value(ty)?;
        let length = g.choices.between(0, 4);
        let length = small_constant(g, ty, length)?;
        range.upper = binary(g, &ADDI, range.lower, length)?;
    } else if g.ir.constant(range.upper).is_some() && g.choices.chance(25) {
        let (any, mask) = (g.value(ty)?, small_constant(g, ty, 3)?);
        let few = binary(g, &ANDI, any, mask)?;
        range.upper = if g.choices.chance(50) { binary(g, &ADDI, range.lower, few)? } else { few };
    }
    range.is_short(g).then_some(range)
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

fn for_op(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let mut state = g.may_nest().then(|| super::arith::with_flags(g, OpState::new(def)))?;
    let range = range(g, def, state.properties[0].is_some())?;
    let mut initial = g.some_values(3);
    let running = g.lanes_where(|lane| range.trips(g, lane) > Some(0));
    let mut body = g.body(&[&[range.lower], &initial[..]].concat(), running);
    g.inside(&mut body, |g| {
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
    state = state.operands(&[range.lower, range.upper, range.step]).operands(&initial);
    g.emit(state.results(&g.ir.types_of(&initial)).region(body.region)).map(drop)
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
