//! The definitions of the `scf` ops.

use super::syntax;
use crate::dialects::arith::is_int_or_index;
use crate::prelude::*;

/// How many operands of `scf.for` come before the initial values: lower bound, upper bound, step.
pub const FOR_BOUNDS: usize = 3;

const BOOL: Rule = Rule::Exactly(Type::I1);

const fn structured(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about).results(const { &[many("results", ANY)] }).effects(Effects::Recursive)
}

/// An op that runs at most one of its regions, once.
const fn branching(name: &'static str, about: &'static str) -> OpDef {
    structured(name, about).links(Ir::yield_links).verify(verify_branches)
}

ops! {
    YIELD = OpDef::new("scf.yield", "ends a region of a structured op")
        .operands(&[many("results", ANY)])
        .terminator()
        .verify(verify_yield)
        .format("attr-dict ( $results `:` type($results) )?");
    CONDITION = OpDef::new("scf.condition", "decides whether a while loop goes on")
        .operands(&[one("condition", BOOL), many("args", ANY)])
        .terminator()
        .verify(|ir, op| ir.expect_parent(op, &[&WHILE]))
        .format("`(` $condition `)` attr-dict ( $args `:` type($args) )?");
    IF = branching("scf.if", "runs one of two regions")
        .operands(&[one("condition", BOOL)])
        .regions(&[RegionSpec::block("then", &YIELD), RegionSpec::block("else", &YIELD).or_empty()])
        .syntax(syntax::parse_if, syntax::print_if);
    /// Its first region is the default.
    INDEX_SWITCH = branching("scf.index_switch", "runs the region for an index")
        .operands(&[one("selector", Rule::Exactly(Type::INDEX))])
        .attrs(&[required("cases", AttrKind::DenseArray(Type::I64))])
        .regions(&[RegionSpec::block("default", &YIELD), RegionSpec::block("cases", &YIELD).repeated()])
        .verify(verify_index_switch)
        .syntax(syntax::parse_index_switch, syntax::print_index_switch);
    EXECUTE_REGION = branching("scf.execute_region", "runs a region of any number of blocks")
        .attrs(&[optional("no_inline", AttrKind::Unit)])
        .regions(&[RegionSpec::blocks("body")])
        .syntax(syntax::parse_execute_region, syntax::print_execute_region);
    FOR = structured("scf.for", "a counted loop")
        .operands(&[
            one("lower", Rule::is("a signless integer or index", |_, ty| is_int_or_index(ty))),
            one("upper", Rule::LikeOperand(0)),
            one("step", Rule::LikeOperand(0)),
            many("inits", ANY),
        ])
        .attrs(&[optional("unsignedCmp", AttrKind::Unit)])
        .regions(&[RegionSpec::block("body", &YIELD)])
        .links(for_links)
        .verify(verify_for)
        .syntax(syntax::parse_for, syntax::print_for);
    WHILE = structured("scf.while", "a loop with a condition region and a body")
        .operands(&[many("inits", ANY)])
        .regions(&[RegionSpec::block("before", &CONDITION), RegionSpec::block("after", &YIELD)])
        .links(while_links)
        .verify(verify_while)
        .syntax(syntax::parse_while, syntax::print_while);
}

/// The value that selects each region of a valid `scf.index_switch` but the first.
pub fn switch_cases(ir: &Ir, op: Op) -> &[i64] {
    ir.properties(op)[0].and_then(|cases| ir.as_dense_array(cases)).unwrap_or_default()
}

/// The region that an `scf.if` or an `scf.index_switch` runs if its operand is `value`.
pub fn taken_region(ir: &Ir, op: Op, value: Int) -> Option<usize> {
    if ir.is(op, &INDEX_SWITCH) {
        let case = switch_cases(ir, op).iter().position(|&case| value.signed() == case.into());
        return Some(case.map_or(0, |case| case + 1));
    }
    ir.is(op, &IF).then(|| value.is_zero().into())
}

/// Whether an `scf.for` compares its counter with a sign.
pub fn counts_signed(ir: &Ir, op: Op) -> bool {
    ir.attr(op, "unsignedCmp").is_none()
}

fn link(sources: &[(Op, usize)], sinks: &[Value]) -> Link {
    Link {
        sources: sources.iter().map(|&(op, index)| Use { op, index }).collect(),
        sinks: sinks.into(),
    }
}

fn for_links(ir: &Ir, op: Op) -> Vec<Link> {
    let body = ir.body(op, 0);
    let carried = ir.arguments(body)[1..].iter().zip(ir.results(op)).enumerate();
    carried
        .map(|(slot, (&argument, result))| {
            link(&[(op, FOR_BOUNDS + slot), (ir.terminator(body), slot)], &[argument, result])
        })
        .collect()
}

/// The slots into the condition region, then those out of it.
fn while_links(ir: &Ir, op: Op) -> Vec<Link> {
    let (before, after) = (ir.body(op, 0), ir.body(op, 1));
    let entering = ir.arguments(before).iter().enumerate();
    let leaving = ir.arguments(after).iter().zip(ir.results(op)).enumerate();
    entering
        .map(|(slot, &argument)| link(&[(op, slot), (ir.terminator(after), slot)], &[argument]))
        .chain(leaving.map(|(slot, (&argument, result))| {
            link(&[(ir.terminator(before), 1 + slot)], &[argument, result])
        }))
        .collect()
}

fn verify_yield(ir: &Ir, op: Op) -> Verified {
    let Some(parent) = ir.parent_op(op).filter(|&parent| !ir.has_trait(parent, Traits::UNKNOWN))
    else {
        return Ok(());
    };
    ir.expect_parent(op, &[&IF, &FOR, &WHILE, &INDEX_SWITCH, &EXECUTE_REGION])?;
    let (what, yielded) = ("the yielded values", ir.operands(op));
    if ir.is(parent, &WHILE) {
        return ir.expect_same_types(what, yielded, ir.operands(parent));
    }
    ir.expect_value_types(what, yielded.iter().copied(), ir.results(parent).map(|v| ir.type_of(v)))
}

fn verify_branches(ir: &Ir, op: Op) -> Verified {
    for &region in ir.regions(op) {
        match ir.entry_block(region) {
            Some(entry) => ensure!(ir.arguments(entry).is_empty(), "takes no block arguments"),
            None => ensure!(ir.results(op).is_empty(), "has results, so it needs an else region"),
        }
    }
    Ok(())
}

fn verify_index_switch(ir: &Ir, op: Op) -> Verified {
    let mut cases = List::from(switch_cases(ir, op));
    ensure!(
        cases.len() + 1 == ir.regions(op).len(),
        "needs one region for each case, and a default"
    );
    cases.sort_unstable();
    ensure!(cases.windows(2).all(|pair| pair[0] != pair[1]), "has a case value twice");
    verify_branches(ir, op)
}

fn verify_results(ir: &Ir, op: Op, like: &[Value]) -> Verified {
    ir.expect_value_types("results", ir.results(op), like.iter().map(|&value| ir.type_of(value)))
}

fn verify_for(ir: &Ir, op: Op) -> Verified {
    verify_results(ir, op, &ir.operands(op)[FOR_BOUNDS..])?;
    // The step has the counter's type, and stands right before the initial values.
    ir.expect_same_types(
        "block arguments",
        ir.arguments(ir.body(op, 0)),
        &ir.operands(op)[FOR_BOUNDS - 1..],
    )
}

fn verify_while(ir: &Ir, op: Op) -> Verified {
    let (before, after) = (ir.body(op, 0), ir.body(op, 1));
    let forwarded = &ir.operands(ir.terminator(before))[1..];
    ir.expect_same_types(
        "arguments of the condition region",
        ir.arguments(before),
        ir.operands(op),
    )?;
    ir.expect_same_types("arguments of the body", ir.arguments(after), forwarded)?;
    verify_results(ir, op, forwarded)
}
