//! The description of an op that is about to be created.

use std::borrow::Cow;

use super::{Attr, Block, List, Region, Type, Value};
use crate::define::OpDef;

/// Everything about a new op; give it to [`Ir::create`](super::Ir::create).
#[derive(Clone, Debug)]
pub struct OpState {
    pub def: &'static OpDef,
    /// The op's own operands, then those of each successor in turn.
    pub operands: List<Value>,
    pub results: List<Type>,
    /// One slot for each attribute that `def` declares.
    pub properties: List<Option<Attr>>,
    pub other_attrs: Vec<(Cow<'static, str>, Attr)>,
    pub regions: List<Region>,
    /// Each successor, and how many of the trailing operands are its arguments.
    pub successors: Vec<(Block, usize)>,
    /// A string attribute with the op's name, where that is not the name of `def`.
    pub name: Option<Attr>,
    pub offset: Option<u32>,
}

impl OpState {
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: List::new(),
            results: List::new(),
            properties: List::from_elem(None, def.attrs.len()),
            other_attrs: Vec::new(),
            regions: List::new(),
            successors: Vec::new(),
            name: None,
            offset: None,
        }
    }

    #[inline]
    pub fn operands(mut self, values: &[Value]) -> Self {
        self.operands.extend_from_slice(values);
        self
    }

    #[inline]
    pub fn result(mut self, ty: Type) -> Self {
        self.results.push(ty);
        self
    }

    #[inline]
    pub fn results(mut self, types: &[Type]) -> Self {
        self.results.extend_from_slice(types);
        self
    }

    /// Sets an attribute, or leaves it out if `value` is `None`.
    #[inline]
    pub fn attr(mut self, name: &'static str, value: impl Into<Option<Attr>>) -> Self {
        self.set_attr(name, value.into());
        self
    }

    #[inline]
    pub fn region(mut self, region: Region) -> Self {
        self.regions.push(region);
        self
    }

    /// Adds a successor. Call it after the op's own operands are in place.
    pub fn successor(mut self, block: Block, arguments: &[Value]) -> Self {
        self.successors.push((block, arguments.len()));
        self.operands(arguments)
    }

    #[inline]
    pub fn set_attr(&mut self, name: impl Into<Cow<'static, str>>, value: Option<Attr>) {
        let name = name.into();
        match self.def.attr_index(&name) {
            Some(index) => self.properties[index] = value,
            None => {
                self.other_attrs.retain(|entry| entry.0 != name);
                self.other_attrs.extend(value.map(|value| (name, value)));
            }
        }
    }

    /// Removes an attribute and returns it.
    pub fn take_attr(&mut self, name: &str) -> Option<Attr> {
        match self.def.attr_index(name) {
            Some(index) => self.properties[index].take(),
            None => {
                let index = self.other_attrs.iter().position(|entry| entry.0 == name)?;
                Some(self.other_attrs.swap_remove(index).1)
            }
        }
    }
}
