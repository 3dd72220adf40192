//! Branches and calls, through functions and through regions.

use passfuzz_engine::define::Effects;
use passfuzz_engine::dialects::func;
use passfuzz_engine::dialects::tf::*;
use passfuzz_oracle::dialects::tf::Resources;

use super::arrays::{self, is_array};
use super::loops::any_loop;
use super::math::binary;
use super::values::{
    NUMBERS, WIDE, data, known_scalar, loosened, results, shaped, small_i32, tensor,
};
use crate::prelude::*;

pub const BRANCHES: &[Production] = productions! {
    5, [IF, IF_REGION] => branch;
    2, [CASE, CASE_REGION] => branch;
};

pub const CALLS: &[Production] = productions! {
    2, [PARTITIONED_CALL, STATEFUL_PARTITIONED_CALL, LEGACY_CALL, func::CALL] => call;
    2, [STATEFUL_PARTITIONED_CALL] => again;
};

pub(super) const FUNCTIONAL: &[Production] = productions! {
    5, [IF] => branch;
    1, [CASE] => branch;
    6, [WHILE] => any_loop;
    1, [IF] => again;
};

pub(super) const REGIONS: &[Production] = productions! {
    3, [IF_REGION] => branch;
    1, [CASE_REGION] => branch;
    8, [WHILE_REGION] => any_loop;
    3, [IF_REGION] => calls_in_regions;
};

/// Runs `build`, and then undoes what that did to variables and arrays. The statements of a region
/// run once as they are built, and again with the op that holds them.
pub fn rewinding<T>(g: &mut Generator, build: impl FnOnce(&mut Generator) -> T) -> T {
    undoing(g, build, |_| true)
}

fn undoing<T>(
    g: &mut Generator,
    build: impl FnOnce(&mut Generator) -> T,
    when: fn(&T) -> bool,
) -> T {
    let save = |lane| (lane, g.machine(lane).extension::<Resources>().clone());
    let saved: List<_> = (0..LANES).map(save).collect();
    let built = build(g);
    for (lane, resources) in saved.into_iter().filter(|_| when(&built)) {
        *g.machine(lane).extension() = resources;
    }
    built
}

/// Emits an op with effects, or leaves no trace of it.
pub(super) fn attempt(g: &mut Generator, state: OpState) -> Option<Op> {
    undoing(g, |g| g.emit(state), Option::is_none)
}

/// Whether an op in `region` may have effects, by what it declares.
pub fn has_effects(ir: &Ir, region: Region) -> bool {
    let is_pure = |op: Op| match ir.def(op).effects {
        Effects::None => true,
        Effects::Recursive => ir.regions(op).iter().all(|&inner| !has_effects(ir, inner)),
        Effects::Listed(_) => false,
        Effects::Unknown => ir.is(op, &PARTITIONED_CALL) || flag(ir, op, "is_stateless"),
    };
    !ir.blocks(region).flat_map(|block| ir.ops(block)).all(is_pure)
}

/// `state` with an honest `is_stateless`, which is mostly true where it can be.
pub(super) fn with_statelessness(g: &mut Generator, state: OpState, regions: &[Region]) -> OpState {
    let is_stateless =
        regions.iter().all(|&region| !has_effects(&g.ir, region)) && g.choices.chance(85);
    state.attr("is_stateless", g.ir.bool_attr(is_stateless))
}

/// A `tensor<i1>`, which mostly depends on the inputs.
pub fn predicate(g: &mut Generator) -> Option<Value> {
    let ty = g.ir.tensor_type(&[], Type::I1);
    let compared = |g: &mut Generator| {
        let (x, _, element) = shaped(g, NUMBERS, <[i64]>::is_empty)?;
        let (y, def) =
            (tensor(g, &[], element)?, g.choices.pick(&[&LESS, &GREATER, &GREATER_EQUAL]));
        binary(g, def, [x, y], Type::I1)
    };
    let chosen = if g.choices.chance(50) { compared(g) } else { None }.or_else(|| g.value(ty));
    let is_decided =
        |g: &Generator, value| g.lanes().all(|lane| known_scalar(g, value, lane).is_some());
    chosen.filter(|&value| is_decided(g, value)).or_else(|| g.leaf(ty))
}

/// Operands for a callee or a loop: some data, and different variables and arrays.
pub(super) fn arguments(g: &mut Generator, most_data: usize) -> List<Value> {
    let mut values: List<_> = (0..g.choices.below(most_data + 1)).filter_map(|_| data(g)).collect();
    for (is_wanted, percent) in [
        (is_array as fn(&Ir, Type) -> bool, 85),
        (super::is_variable, 45),
        (is_array, 25),
        (super::is_variable, 25),
    ] {
        let is_new = |g: &Generator, value| {
            is_wanted(&g.ir, g.ir.type_of(value)) && !values.contains(&value)
        };
        let handle = g.choices.chance(percent).then(|| g.existing(is_new)).flatten();
        values.extend(handle);
    }
    g.choices.shuffle(&mut values);
    values
}

/// Starts a region whose arguments, of these types, at first hold what `initial` hold.
pub(super) fn body_of(g: &mut Generator, initial: &[Value], types: &[Type], active: Lanes) -> Body {
    let body = g.body_with(types, active);
    for lane in g.lanes() {
        g.machine(lane).forward(initial, body.arguments.iter().copied());
    }
    body
}

/// The statements of a region or a callee, which mostly use an array that is in scope.
pub(super) fn fill(g: &mut Generator) {
    for _ in 0..g.choices.pick(&[0, 1, 1, 1, 2]) {
        arrays::any_access(g);
    }
    g.some_statements();
}

/// Runs `build` without the values that are in scope, if `is_isolated`.
pub(super) fn isolated_if<T>(
    g: &mut Generator,
    is_isolated: bool,
    build: impl FnOnce(&mut Generator) -> T,
) -> T {
    let outer = is_isolated.then(|| std::mem::take(&mut g.scope));
    let built = build(g);
    if let Some(outer) = outer {
        g.scope = outer;
    }
    built
}

/// Makes a finished body a function, and gives the reference to it.
pub(super) fn outline(g: &mut Generator, stem: &str, body: &Body) -> Attr {
    let results = g.ir.operand_types(g.ir.terminator(body.block));
    let ty = g.ir.function_type(&g.ir.types_of(&body.arguments), &results);
    let (name, is_public) = (g.fresh_symbol(stem), g.choices.chance(10));
    g.add_function(name, ty, is_public, body.region);
    g.ir.symbol_attr(name)
}

fn branch(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let selector = match def {
        _ if !g.may_nest() => return None,
        _ if def == &CASE || def == &CASE_REGION => small_i32(g, -1, 3)?,
        _ if def == &IF && g.choices.chance(35) => data(g)?,
        _ => predicate(g)?,
    };
    branch_on(g, def, selector).map(drop)
}

/// Which of `count` branches runs on an input.
fn taken(
    g: &Generator,
    is_case: bool,
    selector: Value,
    count: usize,
    lane: usize,
) -> Option<usize> {
    if is_case {
        return Some((known_scalar(g, selector, lane)? as usize).min(count - 1));
    }
    let tensor = g.known(selector, lane)?.to_tensor()?;
    let is_zero = tensor.shape().is_empty() && tensor.nominal().number(0) == 0.0;
    Some(usize::from(is_zero || tensor.nominal().is_empty()))
}

/// Adds an `If`, `Case`, `IfRegion` or `CaseRegion` on this condition or index.
pub fn branch_on(g: &mut Generator, def: &'static OpDef, selector: Value) -> Option<Op> {
    let (is_case, is_functional) = (def == &CASE || def == &CASE_REGION, def.regions.is_empty());
    let count = if is_case { g.choices.between(1, 3) as usize } else { 2 };
    let passed = if is_functional { arguments(g, 3) } else { List::new() };
    let mut bodies = Vec::new();
    for index in 0..count {
        let active = g.lanes_where(|lane| taken(g, is_case, selector, count, lane) == Some(index));
        let types = loosened(g, &g.ir.types_of(&passed), 12);
        bodies.push(body_of(g, &passed, &types, active));
    }
    let terminator = OpState::new(if is_functional { &func::RETURN } else { &YIELD });
    let types = rewinding(g, |g| {
        isolated_if(g, is_functional, |g| {
            bodies.iter_mut().for_each(|body| g.inside(body, fill));
            let mut types = g.join(&mut bodies, &terminator)?;
            types.extend(yield_array(g, &mut bodies));
            Some(types)
        })
    })?;
    let regions: List<_> = bodies.iter().map(|body| body.region).collect();
    let mut state = OpState::new(def).operands(&[selector]).operands(&passed);
    state.results = loosened(g, &types, 8);
    if is_functional {
        let callees: List<_> = bodies.iter().map(|body| outline(g, "branch", body)).collect();
        state = match is_case {
            true => state.attr("branches", g.ir.array_attr(&callees)),
            false => state.attr("then_branch", callees[0]).attr("else_branch", callees[1]),
        };
    } else {
        state.regions = regions.clone();
    }
    let state = with_statelessness(g, state, &regions);
    attempt(g, state)
}

/// Now and then makes finished alternatives give an array too, which need not be the same in all.
fn yield_array(g: &mut Generator, bodies: &mut [Body]) -> Option<Type> {
    let mut ty = g.choices.chance(35).then_some(None)?;
    let mut handles = List::new();
    for body in bodies.iter_mut() {
        let fits = |g: &Generator, value| {
            is_array(&g.ir, g.ir.type_of(value)) && ty.is_none_or(|ty| ty == g.ir.type_of(value))
        };
        handles.push(g.inside(body, |g| g.existing(fits))?);
        ty = Some(g.ir.type_of(handles[0]));
    }
    for (body, handle) in bodies.iter().zip(handles) {
        let terminator = g.ir.terminator(body.block);
        g.ir.set_operands(terminator, &[g.ir.operands(terminator), &[handle]].concat());
    }
    ty
}

pub(super) fn call(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let passed = g.may_nest().then(|| arguments(g, 3))?;
    let percent = if def == &func::CALL { 0 } else { 10 };
    let types = loosened(g, &g.ir.types_of(&passed), percent);
    let (name, is_public, body) =
        (g.fresh_symbol("f"), g.choices.chance(25), body_of(g, &passed, &types, g.active));
    let function = rewinding(g, |g| {
        g.function(name, is_public, body, |g| {
            fill(g);
            let array = g.existing(|g, value| is_array(&g.ir, g.ir.type_of(value)));
            let mut results = results(g);
            results.extend(array.filter(|_| g.choices.chance(30)));
            results
        })
    });
    if g.choices.chance(10) {
        add_outside_caller(g, function, &types);
    }
    let mut state = func::call(&g.ir, function, &passed);
    if def != &func::CALL {
        let lies = def == &PARTITIONED_CALL && has_effects(&g.ir, g.ir.region(function, 0));
        let def = if lies { &STATEFUL_PARTITIONED_CALL } else { def };
        let results = loosened(g, &state.results, percent);
        state =
            OpState::new(def).operands(&passed).results(&results).attr("f", g.ir.symbol_attr(name));
        for spec in def.attrs.iter().filter(|spec| !spec.name.starts_with(['_', 'f'])) {
            state = state.attr(spec.name, g.ir.string_attr(""));
        }
    }
    attempt(g, state).map(drop)
}

/// Adds a public function that `@main` does not reach, and that relies on the type of `callee`.
fn add_outside_caller(g: &mut Generator, callee: Op, types: &[Type]) {
    let (name, body) = (g.fresh_symbol("outside"), g.body_with(types, 0));
    let arguments = body.arguments.clone();
    g.function(name, true, body, |g| {
        g.place(func::call(&g.ir, callee, &arguments));
        Vec::new()
    });
}

/// Repeats a recent op that has callees, on other data, so that functions are shared.
fn again(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let recent = std::iter::successors(g.ir.last_op(g.block), |&op| g.ir.previous_op(op)).take(24);
    let op = g.choices.pick_from(recent.filter(|&op| !callee_names(&g.ir, op).is_empty()))?;
    let mut state = g.ir.state_of(op);
    for operand in &mut state.operands {
        let ty = g.ir.type_of(*operand);
        if g.ir.static_shape(ty).is_some() && !super::is_variable(&g.ir, ty) && g.choices.chance(50)
        {
            *operand = g.value(ty)?;
        }
    }
    attempt(g, state).map(drop)
}

/// Ends a region with a call of a new function on `operands` that gives two `ty`, and yields those.
/// Now and then the region does a little more than that.
fn forward_to_call(g: &mut Generator, mut operands: [Value; 2], ty: Type) -> Option<()> {
    if g.choices.chance(15) {
        operands.reverse();
    } else if g.choices.chance(15) {
        super::unknown_effect(g);
    }
    let (name, body) = (g.fresh_symbol("f"), g.body(&operands, g.active));
    let function = g.function(name, false, body, |g| {
        let operands = [g.scope[0], g.scope[1]];
        let difference = binary(g, &SUB, operands, g.ir.element_type(ty));
        g.some_statements();
        vec![difference.unwrap_or(operands[0]), g.value(ty).unwrap_or(operands[1])]
    });
    let call = g.place(func::call(&g.ir, function, &operands));
    let mut yielded = g.ir.results(call).to_list();
    yielded.rotate_left(g.choices.chance(15).into());
    g.place(OpState::new(&YIELD).operands(&yielded));
    Some(())
}

/// An `IfRegion` that is, or nearly is, what a `tf.If` turns into.
fn calls_in_regions(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = g.may_nest().then(|| shaped(g, WIDE, |_| true))??;
    let (operands, ty, condition) =
        ([x, tensor(g, &shape, element)?], g.ir.type_of(x), predicate(g)?);
    let mut state = OpState::new(def).operands(&[condition]).results(&[ty, ty]);
    for index in 0..2 {
        let mut body =
            g.body(&[], g.lanes_where(|lane| taken(g, false, condition, 2, lane) == Some(index)));
        rewinding(g, |g| g.inside(&mut body, |g| forward_to_call(g, operands, ty)))?;
        state.regions.push(body.region);
    }
    attempt(g, state.attr("is_stateless", g.ir.bool_attr(false))).map(drop)
}
