//! Calls, and the functions that they need.

use passfuzz_engine::dialects::arith::{IntPredicate, SUBI};
use passfuzz_engine::dialects::func::*;
use passfuzz_engine::dialects::scf;
use passfuzz_oracle::Input;

use super::arith::{binary, compare_ints, small_constant};
use crate::Feature;
use crate::prelude::*;

pub const PRODUCTIONS: &[Production] = productions! {
    5, [CALL] => call_new;
    4, [CALL] => call_again;
    4, [CALL] => call_unknown;
    1, [CALL] => call_recursive;
    1, [CALL_INDIRECT] => call_indirect;
};

fn emit_call(g: &mut Generator, function: Op, arguments: &[Value]) -> Option<()> {
    g.emit(call(&g.ir, function, arguments)).map(drop)
}

/// Adds a function, public or private, that is defined on what `arguments` hold.
pub fn new_callee(g: &mut Generator, arguments: &[Value]) -> Op {
    let (name, is_public, body) =
        (g.fresh_symbol("f"), g.choices.chance(30), g.body(arguments, g.active));
    let function = g.function(name, is_public, body, |g| {
        g.some_statements();
        g.function_results()
    });
    if g.choices.chance(5) && g.settings.vocabulary.allows(Feature::Attr(&FUNC, "no_inline")) {
        g.ir.set_attr(function, "no_inline", Some(g.ir.unit_attr()));
    }
    if is_public {
        add_entry_input(g, name, arguments);
    }
    g.functions.push(function);
    function
}

/// Makes the program's inputs call a public function too, so that a pass cannot assume that it sees
/// every caller. One argument is usually new, so this input may be undefined.
fn add_entry_input(g: &mut Generator, entry: Attr, arguments: &[Value]) -> Option<()> {
    let (lane, changed) = (g.lanes().next()?, g.choices.below(arguments.len() + 1));
    let literal = |(index, &value): (usize, &Value)| {
        let ty = g.ir.type_of(value);
        let known = g.known(value, lane)?.to_scalar(&g.ir, ty)?;
        if index == changed { g.choices.literal(&g.ir, ty, true) } else { Some(known) }
    };
    let arguments = arguments.iter().enumerate().map(literal).collect::<Option<_>>()?;
    // Before `main` has its inputs, this one would be lost or taken for one of those.
    (!g.inputs.is_empty()).then(|| g.inputs.push(Input { entry, arguments }))
}

fn call_new(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let mut arguments = g.may_nest().then(|| g.some_values(3))?;
    if g.choices.chance(30) {
        let ty = g.any_type();
        arguments.extend(g.leaf(ty));
    }
    let function = new_callee(g, &arguments);
    // A function that nothing calls is what `symbol-dce` is for.
    if g.choices.chance(8) { Some(()) } else { emit_call(g, function, &arguments) }
}

/// One of the finished functions, with arguments for it.
fn callee(g: &mut Generator) -> Option<(Op, List<Value>)> {
    let function = *g.functions.get(g.choices.below(g.functions.len()))?;
    let types = List::from(g.ir.signature(function)?.0);
    Some((function, g.values(&types)?))
}

fn call_again(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let (function, arguments) = callee(g)?;
    // The same call twice is redundant only if the callee has no effects.
    if g.choices.chance(20) {
        emit_call(g, function, &arguments)?;
    }
    emit_call(g, function, &arguments)
}

/// Calls a function that has no body, and so has unknown effects.
fn call_unknown(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let arguments = g.some_values(2);
    let results: List<_> = (0..g.choices.below(2)).map(|_| g.any_type()).collect();
    call_effect(g, &arguments, &results)
}

/// Passes those of `values` that nothing uses to an effect, for code whose results lead nowhere else.
pub fn observe_unused(g: &mut Generator, values: &[Value]) {
    let unused = g.unused(values);
    if !unused.is_empty() && g.settings.vocabulary.allows(Feature::Op(&CALL)) {
        call_effect(g, &unused, &[]);
    }
}

fn call_effect(g: &mut Generator, arguments: &[Value], results: &[Type]) -> Option<()> {
    let (ty, body) = (g.ir.function_type(&g.ir.types_of(arguments), results), g.ir.create_region());
    let name = g.fresh_symbol("effect");
    let function = g.add_function(name, ty, false, body);
    g.functions.push(function);
    emit_call(g, function, arguments)
}

fn call_indirect(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (function, arguments) = callee(g)?;
    let direct = call(&g.ir, function, &arguments);
    let ty = g.ir.as_type(g.ir.attr(function, "function_type")?)?;
    let pointer =
        g.emit_value(OpState::new(&CONSTANT).attr("value", direct.properties[0]).result(ty))?;
    g.scope.pop();
    g.emit(OpState::new(def).operands(&[pointer]).operands(&arguments).results(&direct.results))
        .map(drop)
}

/// Adds and calls `f(depth, x)`, which calls itself while `depth` is positive.
fn call_recursive(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let depth = g.choices.between(0, 3);
    let arguments = [g.may_nest().then(|| small_constant(g, Type::I32, depth))??, g.any_value()?];
    let (name, ty, body) =
        (g.fresh_symbol("recursive"), g.ir.type_of(arguments[1]), g.body(&arguments, g.active));
    let [depth, x] = [body.arguments[0], body.arguments[1]];
    let recurse = |g: &mut Generator| {
        let (zero, one) = (small_constant(g, Type::I32, 0)?, small_constant(g, Type::I32, 1)?);
        let goes_on = compare_ints(g, IntPredicate::Sgt, depth, zero)?;
        // The function cannot run before it is whole, so no input is followed into this branch.
        let mut bodies = [g.body(&[], 0), g.body(&[], 0)];
        for (body, is_recursive) in bodies.iter_mut().zip([true, false]) {
            g.inside(body, |g| {
                g.statements(1);
                if is_recursive {
                    let operands = [binary(g, &SUBI, depth, one)?, g.value(ty)?];
                    g.emit(
                        OpState::new(def)
                            .attr("callee", g.ir.symbol_attr(name))
                            .operands(&operands)
                            .result(ty),
                    )?;
                    g.statements(1);
                }
                let result = g.value(ty)?;
                Some(g.place(OpState::new(&scf::YIELD).operands(&[result])))
            })?;
        }
        let state = OpState::new(&scf::IF).operands(&[goes_on]).result(ty);
        let branch = g.place(state.region(bodies[0].region).region(bodies[1].region));
        Some(g.ir.result(branch, 0))
    };
    let function = g.function(name, false, body, |g| vec![recurse(g).unwrap_or(x)]);
    emit_call(g, function, &arguments)
}
