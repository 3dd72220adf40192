//! Poison spreads through arithmetic.

use super::{POISON, is_poison};
use crate::dialects::arith::*;
use crate::dialects::index;
use crate::prelude::*;

patterns! {
    "ub.spread-integer", "replaces an integer op on poison with poison", BINARY_OPS => spread;
    "ub.spread", "replaces a float op, a comparison or a cast of poison with poison",
        [ADDF, SUBF, MULF, DIVF, REMF, MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF, NEGF, CMPI, CMPF, EXTSI,
         EXTUI, TRUNCI, EXTF, TRUNCF, SITOFP, UITOFP, FPTOSI, FPTOUI, INDEX_CAST, INDEX_CASTUI,
         BITCAST, index::CMP, index::CASTS, index::CASTU] => spread;
}

/// Dividing by poison is undefined behaviour, which poison refines too.
fn spread(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let poison = *rewriter.operands(op).iter().find(|&&value| is_poison(rewriter, value))?;
    let ty = rewriter.type_of(rewriter.result(op, 0));
    if ty == rewriter.type_of(poison) {
        return rewriter.forward(op, poison);
    }
    rewriter.replace_with_new(op, OpState::new(&POISON).result(ty));
    Some(())
}
