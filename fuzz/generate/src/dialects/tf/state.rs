//! Variables and unknown effects.

use passfuzz_engine::dialects::tf::*;

use super::values::{WIDE, data};
use crate::prelude::*;

pub const EFFECTS: &[Production] = productions! {
    3, [VAR_HANDLE, LOCAL_VAR] => |g, def| {
        let content = g.any_type();
        create(g, def, content).map(drop)
    };
    2, [VAR_HANDLE] => name_again;
    12, [READ_VARIABLE] => |g, def| variable(g).and_then(|handle| access_by(g, def, handle)).map(drop);
    6, [ASSIGN_VARIABLE, ASSIGN_ADD_VARIABLE] => |g, def| variable(g).and_then(|handle| access_by(g, def, handle)).map(drop);
    2, [ASSIGN_SUB_VARIABLE] => |g, def| variable(g).and_then(|handle| access_by(g, def, handle)).map(drop);
    6, [UNKNOWN_EFFECT] => |g, _| unknown_effect(g).map(drop);
};

/// Whether `ty` is the type of a variable. That of a TensorArray is not a scalar.
pub fn is_variable(ir: &Ir, ty: Type) -> bool {
    content_type(ir, ty).is_some_and(|content| handle_type(ir, content) == ty)
}

/// A variable in scope, or now and then a new one.
pub fn variable(g: &mut Generator) -> Option<Value> {
    g.existing(|g, value| is_variable(&g.ir, g.ir.type_of(value))).or_else(|| {
        let content = g.any_type();
        g.choices.chance(40).then(|| new_variable(g, content))?
    })
}

/// Adds a variable that holds a `content`, named or local, and sets it.
pub fn new_variable(g: &mut Generator, content: Type) -> Option<Value> {
    let def = g.choices.pick(&[&VAR_HANDLE, &VAR_HANDLE, &LOCAL_VAR]);
    create(g, def, content)
}

fn create(g: &mut Generator, def: &'static OpDef, content: Type) -> Option<Value> {
    let initial = g.value(content)?;
    let mut state = OpState::new(def).result(handle_type(&g.ir, content));
    if def == &VAR_HANDLE {
        state =
            state.attr("container", g.ir.string_attr("")).attr("shared_name", g.fresh_symbol("v"));
    }
    let handle = g.emit_value(state)?;
    g.emit(OpState::new(&ASSIGN_VARIABLE).operands(&[handle, initial])).map(|_| handle)
}

/// Accesses a named variable through a second handle, which is not offered to other ops.
fn name_again(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = g.existing(|g, value| g.ir.defined_by(value, def).is_some())?;
    g.emit(g.ir.state_of(g.ir.defining_op(first)?))?;
    let second = g.scope.pop()?;
    access(g, second).map(drop)
}

/// Adds a read of the variable `handle`, or a write or an update.
pub fn access(g: &mut Generator, handle: Value) -> Option<Op> {
    let def =
        g.choices.pick(&[&READ_VARIABLE, &READ_VARIABLE, &ASSIGN_VARIABLE, &ASSIGN_ADD_VARIABLE]);
    access_by(g, def, handle)
}

fn access_by(g: &mut Generator, def: &'static OpDef, handle: Value) -> Option<Op> {
    let content = content_type(&g.ir, g.ir.type_of(handle))?;
    if def == &READ_VARIABLE {
        return g.emit(OpState::new(def).operands(&[handle]).result(content));
    }
    let def = if WIDE(g.ir.element_type(content)) { def } else { &ASSIGN_VARIABLE };
    let operands = [handle, g.value(content)?];
    g.emit(OpState::new(def).operands(&operands))
}

/// Adds an op with unknown effects, which often looks at a variable.
pub fn unknown_effect(g: &mut Generator) -> Option<Op> {
    let mut operands: List<_> = (0..g.choices.below(3)).filter_map(|_| data(g)).collect();
    if g.choices.chance(40) {
        operands.extend(g.existing(|g, value| is_variable(&g.ir, g.ir.type_of(value))));
    }
    let results: List<_> = (0..g.choices.below(2)).map(|_| g.any_type()).collect();
    g.emit(OpState::new(&UNKNOWN_EFFECT).operands(&operands).results(&results))
}
