//! Statements of the `index` dialect.

use passfuzz_engine::dialects::index::*;

use super::arith;
use crate::prelude::*;

pub const PRODUCTIONS: &[Production] = productions! {
    5, [ADD, SUB, MUL] => binary;
    2, [DIVS, DIVU, CEILDIVS, CEILDIVU, FLOORDIVS, REMS, REMU, MAXS, MAXU, MINS, MINU] => binary;
    2, [SHL, SHRS, SHRU, AND, OR, XOR] => binary;
    8, [CMP] => |g, def| {
        let first = any_index(g)?;
        arith::compare_with(g, def, first).map(drop)
    };
    1, [SIZEOF] => |g, def| any_index(g).and_then(|_| g.emit(OpState::new(def).result(Type::INDEX))).map(drop);
};

pub fn any_index(g: &mut Generator) -> Option<Value> {
    let value = g.value_where(|_, ty| ty == Type::INDEX)?;
    if g.choices.chance(8) { g.leaf(Type::INDEX) } else { Some(value) }
}

fn binary(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = any_index(g)?;
    arith::binary_on(g, def, first).map(drop)
}
