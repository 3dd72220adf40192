//! Ops, regions, blocks and the names of values.

use super::Printer;
use crate::define::Traits;
use crate::dialects::builtin;
use crate::ir::{Block, Definition, EntityRef, Op, Region, Value};

/// A number above two bits that tell its kind, as a large module has millions of these.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueName(u32);

impl ValueName {
    // Kind 0 is for a value that is defined nowhere in scope, which only an invalid module has.
    const NUMBERED: u32 = 1;
    const ARGUMENT: u32 = 2;
    /// The number is a position among the printer's derived names.
    const DERIVED: u32 = 3;

    fn new(kind: u32, number: u32) -> Self {
        Self(number << 2 | kind)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    values: u32,
    arguments: u32,
}

/// What a custom syntax leaves out of a region.
#[derive(Clone, Copy, Debug, Default)]
pub struct RegionStyle {
    /// The op has already named the entry block's arguments.
    pub hide_arguments: bool,
    /// The parser adds a terminator that has no operands.
    pub hide_empty_terminator: bool,
}

impl RegionStyle {
    pub const FULL: Self = Self { hide_arguments: false, hide_empty_terminator: false };
    pub const WITHOUT_ARGUMENTS: Self = Self { hide_arguments: true, ..Self::FULL };
    pub const SHORTEST: Self = Self { hide_arguments: true, hide_empty_terminator: true };
}

impl Printer<'_> {
    /// Names what is inside `op`, except inside isolated ops: those get their turn when printed.
    fn name_contents(&mut self, op: Op) {
        let (ir, is_stable) = (self.ir(), self.options.stable_names);
        let next = |counter: &mut u32, handle: usize| {
            *counter += 1;
            if is_stable { handle as u32 } else { *counter - 1 }
        };
        for &region in ir.regions(op) {
            let mut blocks = 0;
            for (position, block) in ir.blocks(region).enumerate() {
                self.block_names[block] = next(&mut blocks, block.index());
                for &argument in ir.arguments(block) {
                    let (kind, counter) = match position {
                        0 => (ValueName::ARGUMENT, &mut self.next_names.arguments),
                        _ => (ValueName::NUMBERED, &mut self.next_names.values),
                    };
                    self.value_names[argument] =
                        ValueName::new(kind, next(counter, argument.index()));
                }
                for inner in ir.ops(block) {
                    if let Some(first) = ir.results(inner).get(0) {
                        let number = next(&mut self.next_names.values, first.index());
                        let name = ValueName::new(ValueName::NUMBERED, number);
                        ir.results(inner).for_each(|result| self.value_names[result] = name);
                    }
                    if !ir.regions(inner).is_empty() && !ir.has_trait(inner, Traits::ISOLATED) {
                        self.name_contents(inner);
                    }
                }
            }
        }
    }

    pub(super) fn enter_scopes_around(&mut self, op: Op) {
        let ir = self.ir();
        for outer in ir.ancestors(op).skip(1).collect::<Vec<_>>().into_iter().rev() {
            if ir.has_trait(outer, Traits::ISOLATED) {
                self.name_contents(outer);
            }
        }
    }

    /// From now on calls `value` by the name of `base` and a suffix, as in `%arg0.ctl`.
    pub fn name_after(&mut self, value: Value, base: Value, suffix: &'static str) {
        self.value_names[value] =
            ValueName::new(ValueName::DERIVED, self.derived_names.len() as u32);
        self.derived_names.push((base, suffix));
    }

    #[inline]
    fn value_group(&mut self, value: Value) -> &mut Self {
        let ValueName(name) = self.value_names[value];
        match (name & 3, name >> 2) {
            (ValueName::NUMBERED, number) => self.text("%").number(number),
            (ValueName::ARGUMENT, number) => self.text("%arg").number(number),
            (ValueName::DERIVED, position) => {
                let (base, suffix) = self.derived_names[position as usize];
                self.value(base).text(suffix)
            }
            _ => self.text("%missing").number(value.index()),
        }
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        let ir = self.ir();
        match ir.definition(value) {
            Definition::Result(op, index) if (2..).contains(&ir.results(op).len()) => {
                self.value_group(value).text("#").number(index)
            }
            _ => self.value_group(value),
        }
    }

    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |printer, &value| printer.value(value))
    }

    pub fn types_of(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |printer, &value| printer.ty(printer.ir().type_of(value)))
    }

    /// `%a, %b : A, B`.
    pub fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        self.values(values).text(" : ").types_of(values)
    }

    /// `%name: TYPE`.
    pub fn argument(&mut self, value: Value) -> &mut Self {
        let ty = self.ir().type_of(value);
        self.value(value).text(": ").ty(ty)
    }

    /// `(OPERAND TYPES) -> RESULT TYPES`.
    pub fn functional_type(&mut self, op: Op) -> &mut Self {
        let ir = self.ir();
        self.text("(").types_of(ir.operands(op)).text(") -> ").result_types(&ir.result_types(op))
    }

    pub fn block_name(&mut self, block: Block) -> &mut Self {
        let number = self.block_names[block];
        self.text("^bb").number(number)
    }

    /// `^name` or `^name(%a : A)`.
    pub fn successor(&mut self, block: Block, arguments: &[Value]) -> &mut Self {
        self.block_name(block);
        if arguments.is_empty() { self } else { self.text("(").typed_values(arguments).text(")") }
    }

    pub(super) fn operation(&mut self, op: Op) {
        let ir = self.ir();
        if let Some(first) = ir.results(op).get(0) {
            self.value_group(first);
            if ir.results(op).len() > 1 {
                self.text(":").number(ir.results(op).len());
            }
            self.text(" = ");
        }
        self.unnamed_operation(op);
    }

    /// An op without the names of its results.
    pub fn unnamed_operation(&mut self, op: Op) -> &mut Self {
        let (ir, outer_names) = (self.ir(), self.next_names);
        let (def, name) = (ir.def(op), ir.name(op));
        if def.traits.contains(Traits::ISOLATED) {
            self.name_contents(op);
        }
        let shown = |printer: &Self| {
            let short =
                name.strip_prefix(printer.default_dialect).and_then(|rest| rest.strip_prefix('.'));
            short.filter(|short| !short.contains('.')).unwrap_or(name)
        };
        match (self.options.generic || !(def.custom_if)(ir, op), def.syntax, def.format_of()) {
            (false, Some((_, print)), _) => print(self.text(shown(self)), op),
            (false, None, Some(format)) => format.print(self.text(shown(self)), op),
            _ => self.generic_form(op),
        }
        self.next_names = outer_names;
        match ir.location(op).filter(|_| self.options.locations) {
            Some(location) => self.text(" ").attr(location),
            None => self,
        }
    }

    fn generic_form(&mut self, op: Op) {
        let (ir, def) = (self.ir(), self.ir().def(op));
        match ir.name(op) {
            own if std::ptr::eq(own, def.name) => self.text("\"").text(own).text("\""),
            written => self.string(written.as_bytes()),
        };
        self.text("(").values(ir.operands(op)).text(")");
        if ir.successors(op).len() > 0 {
            self.text("[").separated(ir.successors(op), Self::block_name).text("]");
        }
        let (mut properties, mut others) = (Vec::new(), Vec::new());
        if ir.other_attrs(op).is_some() || ir.properties(op).iter().any(Option::is_some) {
            (properties, others) =
                ir.attrs(op).partition(|(name, _)| def.attr_index(name).is_some());
        }
        let derived = def.generic_form.map(|form| (form.derive)(ir, op)).unwrap_or_default();
        properties.retain(|stored| derived.iter().all(|entry| entry.0 != stored.0));
        properties.extend(derived);
        if def == &builtin::UNKNOWN {
            if let Some((_, properties)) = properties.pop() {
                self.text(" <").attr(properties).text(">");
            }
        } else if self.options.without_properties {
            let old_name =
                |name| if name == "operandSegmentSizes" { "operand_segment_sizes" } else { name };
            others.extend(properties.drain(..).map(|(name, value)| (old_name(name), value)));
        }
        self.sorted_entries(" <", properties, ">");
        if !ir.regions(op).is_empty() {
            let style = RegionStyle::FULL;
            self.text(" (")
                .separated(ir.regions(op), |p, &region| p.blocks(region, style, true))
                .text(")");
        }
        self.sorted_entries(" ", others, "").text(" : ").functional_type(op);
    }

    /// `{ ... }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        self.blocks(region, style, false)
    }

    fn blocks(&mut self, region: Region, style: RegionStyle, label_empty_entry: bool) -> &mut Self {
        let ir = self.ir();
        // As in MLIR, a default dialect holds for the op's own regions only.
        let inner = ir.region_owner(region).and_then(|op| ir.def(op).default_dialect);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, inner.unwrap_or("none"));
        self.text("{");
        for (position, block) in ir.blocks(region).enumerate() {
            let arguments = ir.arguments(block);
            let printed = std::mem::take(&mut self.root_contents);
            let is_empty = ir.first_op(block).is_none() && printed.iter().all(String::is_empty);
            if position > 0
                || !style.hide_arguments && !arguments.is_empty()
                || label_empty_entry && is_empty
            {
                self.newline().block_name(block);
                if !arguments.is_empty() {
                    self.text("(").separated(arguments, |p, &value| p.argument(value)).text(")");
                }
                self.text(":");
            }
            let is_implied = |op| {
                ir.has_trait(op, Traits::TERMINATOR)
                    && ir.operands(op).is_empty()
                    && ir.attrs(op).next().is_none()
            };
            self.indent += 1;
            for op in ir.ops(block).filter(|&op| !(style.hide_empty_terminator && is_implied(op))) {
                self.newline().operation(op);
            }
            printed.iter().for_each(|text| self.text(text).flush());
            self.indent -= 1;
        }
        self.default_dialect = outer_dialect;
        self.newline().text("}")
    }
}
