//! Arithmetic on the `index` type, which is 64 bits wide here.
//!
//! The folders and patterns of `arith` cover its twin ops.

mod ops;

pub use ops::*;

use crate::prelude::*;

static DIALECT: Dialect = Dialect {
    enums: &[&PREDICATE],
    constant: ops::constant_of_type,
    ..Dialect::new("index", &[OPS])
};

folders! {
    "index.fold-sizeof", "gives the width of index", [SIZEOF] => |ir, _, _| {
        Some(Folded::from_slice(&[ir.signed_attr(Type::INDEX, ScalarType::INDEX_WIDTH.into())]))
    };
}

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_folders(FOLDERS);
}
