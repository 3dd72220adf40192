//! The definitions of the `ub` ops.

use crate::prelude::*;

/// `#ub.poison`, which stands for poison of any type where a constant is expected.
pub static POISON_ATTR: Syntax = Syntax::bare("ub.poison");

ops! {
    POISON = OpDef::new("ub.poison", "a poison value")
        .attrs(&[optional("value", AttrKind::Any)])
        .results(&[one("result", ANY)])
        .pure()
        .generic_form(GenericForm { absorb: drop_default_value, derive: |_, _| Vec::new() })
        .format("attr-dict ( `<` $value `>` )? `:` type($result)");
    UNREACHABLE = OpDef::new("ub.unreachable", "undefined behaviour if it is reached")
        .terminator()
        .speculatable(|_, _| false)
        .format("attr-dict");
}

/// Whether `value` is poison as a whole.
#[inline]
pub fn is_poison(ir: &Ir, value: Value) -> bool {
    ir.defined_by(value, &POISON).is_some_and(|op| ir.properties(op)[0].is_none())
}

fn drop_default_value(ir: &Ir, state: &mut OpState) -> Verified {
    state.properties[0].take_if(|value| ir.as_custom_attr(*value, &POISON_ATTR).is_some());
    Ok(())
}

pub(super) fn constant_of_type(ir: &Ir, value: Attr, ty: Type) -> Option<OpState> {
    ir.as_custom_attr(value, &POISON_ATTR).map(|_| OpState::new(&POISON).result(ty))
}
