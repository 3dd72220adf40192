//! The IR: operations, regions, blocks and values as 32-bit handles into flat vectors.
//!
//! An [`Ir`] holds one `builtin.module`. Its slots are never reused, so the handle of an erased op
//! stays harmless; [`Ir::compacted`] drops the waste. Types and attributes live in a [`Context`]
//! that clones of the module share, and that is freed with the last of them.

mod affine;
mod attribute;
mod clone;
mod context;
mod edit;
mod handle;
mod layout;
mod links;
mod query;
mod state;
mod storage;
mod types;

pub use affine::{AffineExpr, AffineMap, AffineOperator};
pub use attribute::{Attr, AttrData};
pub use clone::Mapping;
pub use context::Context;
pub use handle::{Block, Op, Region, Value, ValueRange};
pub use layout::Position;
pub use query::{Definition, Use};
pub use state::OpState;
pub use storage::Ir;
pub use types::{DYNAMIC, Shape, Type, TypeData};

pub use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

/// A short list that usually needs no allocation.
pub type List<T> = smallvec::SmallVec<[T; 4]>;

/// As `collect`, which is not inlined and costs several times as much for a few items.
#[inline]
pub fn short_list<T>(items: impl IntoIterator<Item = T>) -> List<T> {
    let mut list = List::new();
    items.into_iter().for_each(|item| list.push(item));
    list
}
