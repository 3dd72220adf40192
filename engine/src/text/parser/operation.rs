//! Modules, ops, regions and blocks.

use super::{Argument, Name, ParseResult, Parser};
use crate::define::{AttrKind, OpDef, RegionSpec, Traits};
use crate::dialects::builtin;
use crate::did_you_mean;
use crate::ir::{Attr, AttrData, Block, List, Op, OpState, Position, Region, Type};

/// An op's definition, and its name if that is not the definition's.
pub(super) type Resolved = (&'static OpDef, Option<Attr>);

impl Parser<'_> {
    pub(crate) fn module(&mut self) -> ParseResult<()> {
        let body = self.ir.body(self.ir.root(), 0);
        self.in_scope(true, |parser| {
            while !parser.at_end() {
                match parser.byte(0) {
                    b'#' | b'!' => parser.define_alias()?,
                    b'{' if parser.peek("{-#") => parser.file_metadata()?,
                    _ => parser.operation(body)?,
                }
            }
            Ok(())
        })?;
        for (op, start) in std::mem::take(&mut self.pending_locations) {
            self.position = start;
            let location = self.attr()?;
            self.ir.set_location(op, location);
        }
        let only = self.ir.first_op(body).filter(|&op| self.ir.next_op(op).is_none());
        let has_body =
            |op| self.ir.regions(op).first().and_then(|&r| self.ir.entry_block(r)).is_some();
        if let Some(module) = only.filter(|&op| self.ir.is(op, &builtin::MODULE) && has_body(op)) {
            self.ir.set_root(module);
        }
        Ok(())
    }

    fn file_metadata(&mut self) -> ParseResult<()> {
        let end =
            self.rest().find("#-}").ok_or_else(|| self.error("this section is never closed"))?;
        let text = &self.rest()[..end + "#-}".len()];
        self.ir.file_metadata = Some(self.ir.string_attr(text));
        self.advance(text.len());
        Ok(())
    }

    /// Reads one op, with the names of its results, and appends it to `block`.
    fn operation(&mut self, block: Block) -> ParseResult<()> {
        if self.pieces.is_some() && self.divert_function()? {
            return Ok(());
        }
        let start = self.position;
        let mut names = List::new();
        if self.peek("%") {
            names = self.separated(Self::result_name)?;
            self.expect("=")?;
        }
        let op = self.unnamed_operation(block)?;
        let mut results = self.ir.results(op);
        let named: usize = names.iter().map(|&(_, count)| count as usize).sum();
        if named != results.len() && !names.is_empty() {
            let message = format!("{named} results are named, but the op has {}", results.len());
            return Err(self.error_at(start, message));
        }
        for (name, count) in names {
            let first = results.get(0).expect("the counts add up");
            self.define(name, first, count)?;
            results.nth(count as usize - 1);
        }
        Ok(())
    }

    fn result_name(&mut self) -> ParseResult<(Name, u32)> {
        let name = self.operand()?;
        let count = if self.eat(":") { self.int_of_type(Type::I32)?.unsigned() as u32 } else { 1 };
        if count == 0 {
            return Err(self.error("a name must stand for at least one result"));
        }
        Ok((name, count))
    }

    /// Reads one op that has no names for its results, and appends it to `block`.
    pub fn unnamed_operation(&mut self, block: Block) -> ParseResult<Op> {
        let (start, is_generic) = (self.position, self.byte(0) == b'"');
        let (def, name) = if is_generic { self.generic_name()? } else { self.custom_name()? };
        let mut state = OpState::new(def);
        (state.name, state.offset) = (name, Some(start as u32));
        match (is_generic, def.syntax, def.format_of()) {
            (true, ..) => self.generic_form(&mut state)?,
            (false, Some((parse, _)), _) => parse(self, &mut state)?,
            (false, None, Some(format)) => format.parse(self, &mut state)?,
            (false, None, None) => {
                let name = name.and_then(|name| self.ir.as_str(name)).unwrap_or(def.name);
                return Err(self.error_at(start, format!("'{name}' is only read in generic form")));
            }
        }
        for (spec, value) in def.attrs.iter().zip(&mut state.properties) {
            if let (AttrKind::Enum(flags), Some(attr)) = (spec.kind, *value)
                && flags.is_flags
                && *self.ir.attr_data(attr) == AttrData::Enum(flags, 0)
            {
                *value = None;
            }
        }
        let op = self.ir.create(Position::End(block), state);
        if let Some(start) = self.skip_location()?.filter(|_| self.options.keep_locations) {
            self.pending_locations.push((op, start));
        }
        Ok(op)
    }

    /// Moves past `loc(...)` if that comes next, and gives its offset.
    #[inline]
    pub fn skip_location(&mut self) -> ParseResult<Option<usize>> {
        if !self.peek("loc(") {
            return Ok(None);
        }
        let (start, length) = (self.position, self.bracketed_length("loc".len())?);
        self.advance("loc".len() + length);
        Ok(Some(start))
    }

    #[inline]
    fn resolved(&self, def: &'static OpDef, name: &str) -> Resolved {
        (def, (def.name != name).then(|| self.ir.string_attr(name)))
    }

    fn generic_name(&mut self) -> ParseResult<Resolved> {
        let (start, name) = (self.position, self.word_or_string()?);
        if let Some(def) = self.registry.op(&name) {
            return Ok(self.resolved(def, &name));
        }
        let dialect = name.split('.').next().and_then(|prefix| self.registry.dialect(prefix));
        if dialect.is_none() && self.options.reject_unknown_dialects {
            let message =
                format!("the dialect of '{name}' is unknown; pass --allow-unregistered-dialect");
            return Err(self.error_at(start, message));
        }
        Ok((&builtin::UNKNOWN, Some(self.ir.string_attr(&*name))))
    }

    #[inline]
    fn custom_name(&mut self) -> ParseResult<Resolved> {
        let word = self.peek_word();
        let resolved = match self.registry.op(word) {
            Some(def) => self.resolved(def, word),
            None => match self.short_names.get(&(self.default_dialect, word)) {
                Some(&resolved) => resolved,
                None => self.short_name()?,
            },
        };
        self.advance(word.len());
        Ok(resolved)
    }

    /// Looks the next word up in the default dialect, then in `builtin`.
    fn short_name(&mut self) -> ParseResult<Resolved> {
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected("an operation"));
        }
        let names = [self.default_dialect, "builtin"].map(|dialect| format!("{dialect}.{word}"));
        let found =
            names.iter().find_map(|name| Some(self.resolved(self.registry.op(name)?, name)));
        let resolved = found.ok_or_else(|| {
            let hint = did_you_mean(word, self.registry.ops().map(|def| def.name));
            let advice = "unknown ops are read only in generic form (--mlir-print-op-generic)";
            self.error(format!("the op '{word}' is unknown, and {advice}{hint}"))
        })?;
        self.short_names.insert((self.default_dialect, word), resolved);
        Ok(resolved)
    }

    fn generic_form(&mut self, state: &mut OpState) -> ParseResult<()> {
        let start = self.position;
        let operands = self.delimited("(", ")", Self::operand)?;
        if self.peek("[") {
            let blocks = self.delimited("[", "]", Self::block_name)?;
            state.successors = blocks.into_iter().map(|block| (block, 0)).collect();
        }
        if self.eat("<") {
            if state.def == &builtin::UNKNOWN {
                state.properties[0] = Some(self.attr()?);
            } else {
                self.attr_dict(state)?;
            }
            self.expect(">")?;
        }
        if self.peek("(") {
            self.delimited("(", ")", |parser| parser.read_region(state, &[]).map(drop))?;
        }
        self.attr_dict(state)?;
        self.expect(":")?;
        self.functional_type(state, &operands)?;
        let absorbed =
            state.def.generic_form.map(|form| (form.absorb)(&self.ir, state)).transpose();
        absorbed
            .map(drop)
            .map_err(|message| self.error_at(start, format!("'{}' op {message}", state.def.name)))
    }

    /// Reads `(INPUTS) -> RESULTS`, and gives an op these operands and results.
    pub fn functional_type(&mut self, state: &mut OpState, operands: &[Name]) -> ParseResult<()> {
        let inputs;
        (inputs, state.results) = self.remembered_signature()?;
        self.add_operands(state, operands, &inputs)
    }

    /// Reads `{ ... }` as the next region of an op, and gives its entry block if it has one.
    ///
    /// `arguments` are those of the entry block, where the op's syntax has named them. A missing
    /// terminator is added if the region's spec names one.
    pub fn region(
        &mut self,
        state: &mut OpState,
        arguments: &[Argument],
    ) -> ParseResult<Option<Block>> {
        let spec = state.def.region_spec(state.regions.len());
        let region = self.read_region(state, arguments)?;
        if let Some(RegionSpec { is_single_block: true, terminator, .. }) = spec {
            let block = self.ir.entry_block(region).unwrap_or_else(|| {
                let block = self.ir.create_block(&[]);
                self.ir.append_block(region, block);
                block
            });
            let is_ended =
                self.ir.last_op(block).is_some_and(|op| self.ir.has_trait(op, Traits::TERMINATOR));
            if let Some(terminator) = terminator.filter(|_| !is_ended) {
                self.ir.create(Position::End(block), OpState::new(terminator));
            }
        }
        Ok(self.ir.entry_block(region))
    }

    fn read_region(&mut self, state: &mut OpState, arguments: &[Argument]) -> ParseResult<Region> {
        let region = self.ir.create_region();
        state.regions.push(region);
        let inner_dialect = state.def.default_dialect.unwrap_or(self.default_dialect);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, inner_dialect);
        let is_isolated = state.def.traits.contains(Traits::ISOLATED);
        self.nested(|parser| {
            parser.in_scope(is_isolated, |parser| parser.blocks(region, arguments))
        })?;
        self.default_dialect = outer_dialect;
        Ok(region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument]) -> ParseResult<()> {
        self.expect("{")?;
        if !arguments.is_empty() && self.peek("^") {
            return Err(
                self.error("an entry block whose arguments are already named takes no label")
            );
        }
        if !arguments.is_empty() || !(self.peek("^") || self.peek("}")) {
            let block = self.ir.create_block(&[]);
            self.block_body(region, block, arguments)?;
        }
        while !self.eat("}") {
            let (start, block) = (self.position, self.block_name()?);
            if self.ir.parent_region(block).is_some() {
                return Err(self.error_at(start, "this block is defined twice"));
            }
            let argument = |parser: &mut Self| {
                let argument = parser.argument()?;
                parser.skip_location().map(|_| argument)
            };
            let arguments =
                if self.peek("(") { self.delimited("(", ")", argument)? } else { List::new() };
            self.expect(":")?;
            self.block_body(region, block, &arguments)?;
        }
        Ok(())
    }

    fn block_body(
        &mut self,
        region: Region,
        block: Block,
        arguments: &[Argument],
    ) -> ParseResult<()> {
        self.ir.append_block(region, block);
        for &(name, ty) in arguments {
            let value = self.ir.add_argument(block, ty);
            self.define(name, value, 1)?;
        }
        while !matches!(self.byte(0), b'^' | b'}') {
            self.operation(block)?;
        }
        Ok(())
    }
}
