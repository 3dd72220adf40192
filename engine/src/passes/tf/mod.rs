//! TensorFlow's passes on control flow and TensorArrays.

mod loop_slots;
mod tensor_array;
mod to_cfg;
mod to_functional;
mod to_regions;

use crate::dialects::{func, tf};
use crate::prelude::*;

pub(super) fn register(registry: &mut Registry) {
    registry.add_patterns(loop_slots::PATTERNS);
    let passes = [
        &to_cfg::PASS,
        &to_regions::PASS,
        &to_functional::PASS,
        &loop_slots::REDUCE_WHILE,
        &tensor_array::PASS,
    ];
    passes.into_iter().for_each(|pass| registry.add_pass(pass));
}

/// `value` as it was before ops of the kinds in `copies` changed only its static shape.
fn before_copies(ir: &Ir, mut value: Value, copies: &[&'static OpDef]) -> Value {
    while let Some(op) = ir.defining_op(value).filter(|&op| copies.contains(&ir.def(op)))
        && tf::are_compatible_elements(ir, ir.type_of(ir.operand(op, 0)), ir.type_of(value))
        && ir.parent_block(op).is_some_and(|block| ir.is_sequential(block))
    {
        value = ir.operand(op, 0);
    }
    value
}

/// `values` as the `types` that a call or a branch demands exactly.
fn conform(
    rewriter: &mut Rewriter,
    position: Position,
    values: &[Value],
    types: &[Type],
) -> List<Value> {
    let conform = |(&value, &ty): (&Value, &Type)| {
        let fits = rewriter.type_of(value) == ty;
        match guard!(
            rewriter,
            "tf-flow.same-type",
            "a value that gets no cast has the type that is wanted",
            fits
        ) {
            Some(()) => value,
            None => tf::cast_to(rewriter, position, value, ty),
        }
    };
    values.iter().zip(types).map(conform).collect()
}

/// Appends a `func.call` of `function` to `block`, with casts before it, and gives its results.
fn call(rewriter: &mut Rewriter, block: Block, function: Op, arguments: &[Value]) -> List<Value> {
    let (end, inputs) = (Position::End(block), inputs_of(rewriter, function));
    let arguments = conform(rewriter, end, arguments, &inputs);
    let call = rewriter.create(end, func::call(rewriter, function, &arguments));
    rewriter.results(call).to_list()
}

fn inputs_of(ir: &Ir, function: Op) -> List<Type> {
    ir.signature(function).unwrap_or_default().0.into()
}

/// The callees of a functional `If`, `Case` or `While`, if `func.call` can call them all.
fn plain_callees(ir: &Ir, op: Op, symbols: &SymbolTable) -> Option<List<Op>> {
    let plain = |name| symbols.get(name).filter(|&callee| ir.is(callee, &func::FUNC));
    tf::callee_names(ir, op).into_iter().map(plain).collect()
}

fn predicate_type(ir: &Ir) -> Type {
    ir.tensor_type(&[], Type::I1)
}

fn to_bool(rewriter: &mut Rewriter, position: Position, value: Value) -> Value {
    let state = OpState::new(&tf::TO_BOOL).operands(&[value]).result(predicate_type(rewriter));
    rewriter.create_value(position, state)
}

/// Each op of functional control flow with its region form.
const FORMS: [(&OpDef, &OpDef); 3] =
    [(&tf::IF, &tf::IF_REGION), (&tf::CASE, &tf::CASE_REGION), (&tf::WHILE, &tf::WHILE_REGION)];

/// Describes the other form of `op`, with its results and the attributes that both forms have.
fn other_form(ir: &Ir, op: Op, def: &'static OpDef) -> OpState {
    let mut state = OpState::new(def).results(&ir.result_types(op));
    let is_shared =
        |name: &str| def.attr_index(name).is_some() || ir.def(op).attr_index(name).is_none();
    for (name, value) in ir.attrs(op).filter(|(name, _)| is_shared(name)) {
        state.set_attr(name.to_owned(), Some(value));
    }
    state
}

/// The `func.func` ops directly in `module`.
fn functions(ir: &Ir, module: Op) -> Vec<Op> {
    ir.ops(ir.body(module, 0)).filter(|&op| ir.is(op, &func::FUNC)).collect()
}

/// Whether the symbols that `op` names are those of `module`, and not of a table inside it.
fn sees_symbols_of(ir: &Ir, op: Op, module: Op) -> bool {
    ir.ancestors(op).find(|&op| ir.has_trait(op, Traits::SYMBOL_TABLE)) == Some(module)
}
