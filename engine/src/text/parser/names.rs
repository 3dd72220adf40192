//! The names of values and blocks, and their scopes.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{ParseResult, Parser};
use crate::ir::{Block, EntityRef, List, OpState, Type, Value};
use crate::text::is_identifier_part;

/// A `%name` or `%name#2` that has been read, and is looked up once its type is known.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    start: u32,
    end: u32,
    result: u32,
    /// What was appended to the written name; see [`Name::with_suffix`].
    suffix: &'static str,
}

impl Name {
    /// The name of a value that the syntax defines without writing it, such as `%a.ctl`.
    pub fn with_suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }
}

/// An argument of an entry block that the op's own syntax names.
pub type Argument = (Name, Type);

/// A short name as its own bytes, which compare without a look at the text. A longer one is a number
/// with bytes above it that no name has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key([u8; KEY_BYTES]);

const KEY_BYTES: usize = 16;

/// A use of a value that is not defined yet.
struct Forward {
    name: Name,
    placeholder: Value,
}

/// The values of an op that is isolated from above.
#[derive(Default)]
struct ValueScope {
    /// The first value and the number of values under each name.
    defined: FxHashMap<Key, (Value, u32)>,
    forward: FxHashMap<Key, FxHashMap<u32, Forward>>,
    /// The names in `defined`, in order, so that a region can forget its own.
    history: Vec<Key>,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    values: ValueScope,
    /// Emptied scopes, kept for their capacity.
    spare: Vec<ValueScope>,
    long_names: FxHashMap<Cow<'a, str>, Key>,
    /// The blocks of the current region, each with the offset of its first mention.
    blocks: FxHashMap<&'a str, (Block, usize)>,
}

impl<'a> Parser<'a> {
    #[inline]
    fn key(&mut self, name: Name) -> Key {
        let length = (name.end - name.start) as usize;
        match self.text.as_bytes()[name.start as usize..].first_chunk() {
            Some(&bytes) if length <= KEY_BYTES && name.suffix.is_empty() => {
                let mask = u128::MAX >> (8 * (KEY_BYTES - length));
                Key((u128::from_le_bytes(bytes) & mask).to_le_bytes())
            }
            _ => self.key_of_spelling(self.spelling(name)),
        }
    }

    fn key_of_spelling(&mut self, spelling: Cow<'a, str>) -> Key {
        let mut key = Key([0; KEY_BYTES]);
        if let Some(start) = key.0.get_mut(..spelling.len()) {
            start.copy_from_slice(spelling.as_bytes());
            return key;
        }
        let fresh = Key((!(self.names.long_names.len() as u128)).to_le_bytes());
        *self.names.long_names.entry(spelling).or_insert(fresh)
    }

    fn spelling(&self, name: Name) -> Cow<'a, str> {
        let written = &self.text[name.start as usize..name.end as usize];
        if name.suffix.is_empty() {
            written.into()
        } else {
            format!("{written}{}", name.suffix).into()
        }
    }

    /// The length of the name after the one-byte sigil that comes next, sigil included.
    #[inline]
    fn sigil_length(&self, sigil: u8, what: &str) -> ParseResult<usize> {
        let length = self.run_end(1, |byte| is_identifier_part(byte) || byte == b'-');
        if self.byte(0) == sigil && length > 1 { Ok(length) } else { Err(self.expected(what)) }
    }

    /// `%name` or `%name#index`.
    #[inline]
    pub fn operand(&mut self) -> ParseResult<Name> {
        let (start, length) =
            (self.position as u32, self.sigil_length(b'%', "a value such as %x")?);
        let mut name = Name { start, end: start + length as u32, result: 0, suffix: "" };
        self.advance(length);
        if self.byte(0) == b'#' && self.byte(1).is_ascii_digit() {
            self.advance(1);
            name.result = self.int_of_type(Type::I32)?.unsigned() as u32;
        }
        Ok(name)
    }

    /// Any number of operands with commas between them. A comma that something else follows stays.
    pub fn operands(&mut self) -> ParseResult<List<Name>> {
        let mut names = List::new();
        while self.peek("%") {
            names.push(self.operand()?);
            let before_comma = self.position;
            if !(self.eat(",") && self.peek("%")) {
                self.position = before_comma;
                break;
            }
        }
        Ok(names)
    }

    /// `%name: TYPE`.
    pub fn argument(&mut self) -> ParseResult<Argument> {
        let name = self.operand()?;
        self.expect(":")?;
        Ok((name, self.ty()?))
    }

    /// The value that `name` stands for, which must have the type `ty`.
    #[inline]
    pub fn resolve(&mut self, name: Name, ty: Type) -> ParseResult<Value> {
        let key = self.key(name);
        let value = match self.names.values.defined.get(&key) {
            Some(&(first, count)) => self.nth_value(name, first, count)?,
            None => {
                let pending = self.names.values.forward.entry(key).or_default().entry(name.result);
                let create = || {
                    let holder = self.ir.create_block(&[]);
                    Forward { name, placeholder: self.ir.add_argument(holder, ty) }
                };
                pending.or_insert_with(create).placeholder
            }
        };
        self.expect_type(name, value, ty).map(|()| value)
    }

    /// Resolves `names`, one type each, and adds them to an op's operands.
    pub fn add_operands(
        &mut self,
        state: &mut OpState,
        names: &[Name],
        types: &[Type],
    ) -> ParseResult<()> {
        if names.len() != types.len() {
            let message = format!("{} values need as many types, not {}", names.len(), types.len());
            let offset = names.first().map(|name| name.start).or(state.offset);
            return Err(
                self.error_at(offset.map_or(self.position, |offset| offset as usize), message)
            );
        }
        for (&name, &ty) in names.iter().zip(types) {
            state.operands.push(self.resolve(name, ty)?);
        }
        Ok(())
    }

    /// Adds `%a, %b : A, B` to an op's operands, if that comes next.
    pub fn typed_operands(&mut self, state: &mut OpState) -> ParseResult<()> {
        let names = self.operands()?;
        if names.is_empty() {
            return Ok(());
        }
        self.expect(":")?;
        let types = self.types()?;
        self.add_operands(state, &names, &types)
    }

    #[inline]
    fn nth_value(&self, name: Name, first: Value, count: u32) -> ParseResult<Value> {
        if name.result >= count {
            let message = format!("{} has only {count} results", self.spelling(name));
            return Err(self.error_at(name.start as usize, message));
        }
        Ok(Value::new(first.index() + name.result as usize))
    }

    #[inline]
    fn expect_type(&self, name: Name, value: Value, used_as: Type) -> ParseResult<()> {
        if self.ir.type_of(value) == used_as {
            return Ok(());
        }
        let (actual, used_as) =
            (self.ir.show_type(self.ir.type_of(value)), self.ir.show_type(used_as));
        let message =
            format!("{} has the type '{actual}', but is used as '{used_as}'", self.spelling(name));
        Err(self.error_at(name.start as usize, message))
    }

    /// Gives a name to `count` consecutive values.
    pub(super) fn define(&mut self, name: Name, first: Value, count: u32) -> ParseResult<()> {
        let key = self.key(name);
        if !self.names.values.forward.is_empty() {
            for forward in self.names.values.forward.remove(&key).unwrap_or_default().into_values()
            {
                let value = self.nth_value(forward.name, first, count)?;
                self.expect_type(forward.name, value, self.ir.type_of(forward.placeholder))?;
                self.ir.replace_uses(forward.placeholder, value);
            }
        }
        let Entry::Vacant(entry) = self.names.values.defined.entry(key) else {
            return Err(self.error_at(
                name.start as usize,
                format!("{} is defined twice", self.spelling(name)),
            ));
        };
        entry.insert((first, count));
        self.names.values.history.push(key);
        Ok(())
    }

    /// `^name`. The block is in no region until its label is read.
    pub fn block_name(&mut self) -> ParseResult<Block> {
        let (start, length) = (self.position, self.sigil_length(b'^', "a block such as ^bb1")?);
        let entry = self.names.blocks.entry(&self.text[start..start + length]);
        let block = entry.or_insert_with(|| (self.ir.create_block(&[]), start)).0;
        self.advance(length);
        Ok(block)
    }

    /// Adds `^name` or `^name(%a : A)` to an op's successors, after the op's own operands.
    pub fn successor(&mut self, state: &mut OpState) -> ParseResult<()> {
        let (block, before) = (self.block_name()?, state.operands.len());
        if self.eat("(") {
            self.typed_operands(state)?;
            self.expect(")")?;
        }
        state.successors.push((block, state.operands.len() - before));
        Ok(())
    }

    /// Runs `read` in the scope of a new region, and checks that it defines all that it must.
    pub(super) fn in_scope<T>(
        &mut self,
        is_isolated: bool,
        read: impl FnOnce(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<T> {
        let names = &mut self.names;
        let outer_blocks = std::mem::take(&mut names.blocks);
        let outer_values = is_isolated
            .then(|| std::mem::replace(&mut names.values, names.spare.pop().unwrap_or_default()));
        let outer_count = names.values.history.len();
        let result = read(self)?;

        let blocks = std::mem::replace(&mut self.names.blocks, outer_blocks).into_iter();
        let missing = blocks.filter(|(_, (block, _))| self.ir.parent_region(*block).is_none());
        if let Some((name, (_, offset))) = missing.min_by_key(|(_, (_, offset))| *offset) {
            return Err(
                self.error_at(offset, format!("the block {name} is not defined in this region"))
            );
        }
        let Some(outer_values) = outer_values else {
            let ValueScope { defined, history, .. } = &mut self.names.values;
            history.drain(outer_count..).for_each(|key| _ = defined.remove(&key));
            return Ok(result);
        };
        let mut scope = std::mem::replace(&mut self.names.values, outer_values);
        let undefined =
            scope.forward.values().flat_map(FxHashMap::values).map(|forward| forward.name);
        if let Some(name) = undefined.min_by_key(|name| name.start) {
            return Err(self.error_at(
                name.start as usize,
                format!("{} is not defined here", self.spelling(name)),
            ));
        }
        // Clearing costs as much as the capacity, which one huge function must not impose on the rest.
        if scope.defined.capacity() < 1 << 10 {
            scope.defined.clear();
            scope.history.clear();
            self.names.spare.push(scope);
        }
        Ok(result)
    }
}
