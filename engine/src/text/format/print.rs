//! Writing an op by its format.

use super::{Element, Format};
use crate::define::{AttrKind, port_range};
use crate::ir::{Ir, Op, Value};
use crate::text::{Printer, RegionStyle};

/// What was written last, which decides whether the next word gets a space.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Word,
    Punctuation,
    /// An opening bracket, or glue.
    Sticky,
}

impl Format {
    pub(crate) fn print(&self, printer: &mut Printer, op: Op) {
        self.write(&self.elements, printer, op, &mut Last::Word);
    }

    fn write(&self, elements: &[Element], printer: &mut Printer, op: Op, last: &mut Last) {
        let (ir, def) = (printer.ir(), printer.ir().def(op));
        for element in elements {
            match *element {
                Element::Literal(token) => write_literal(printer, token, last),
                Element::Glue => *last = Last::Sticky,
                Element::AttrDict => _ = printer.attr_dict(op, &self.shown),
                Element::KeywordAttrDict => _ = printer.keyword_attr_dict(op, &self.shown),
                Element::Optional(ref group) => {
                    if group.iter().find_map(|element| is_present(ir, op, element)) == Some(true) {
                        self.write(group, printer, op, last);
                    }
                }
                Element::Attr(index) if matches!(def.attrs[index].kind, AttrKind::Unit) => {}
                _ if is_present(ir, op, element) == Some(false) => {}
                _ => {
                    if std::mem::replace(last, Last::Word) != Last::Sticky {
                        printer.text(" ");
                    }
                    write_variable(printer, op, element);
                }
            }
        }
    }
}

fn write_literal(printer: &mut Printer, token: &str, last: &mut Last) {
    let is_opening = matches!(token, "(" | "[" | "<" | "{");
    let is_closing = matches!(token, ")" | "]" | ">" | "}" | ",");
    if !(is_closing || *last == Last::Sticky || is_opening && *last == Last::Word) {
        printer.text(" ");
    }
    printer.text(token);
    *last = match token {
        _ if is_opening => Last::Sticky,
        "=" | ":" | "," | "->" => Last::Punctuation,
        _ => Last::Word,
    };
}

fn write_variable(printer: &mut Printer, op: Op, element: &Element) {
    let (ir, def) = (printer.ir(), printer.ir().def(op));
    match *element {
        Element::Operand(port) => printer.values(operands(ir, op, port)),
        Element::OperandType(port) => printer.types_of(operands(ir, op, port)),
        Element::ResultType(port) => {
            printer.separated(results(ir, op, port), |p, v| p.ty(ir.type_of(v)))
        }
        Element::Attr(index) => printer.separated(ir.properties(op)[index], |p, attr| {
            p.attr_of_kind(def.attrs[index].kind, attr)
        }),
        Element::Region(index) => {
            let count = if def.regions[index].is_repeated { usize::MAX } else { 1 };
            let regions = ir.regions(op).iter().skip(index).take(count);
            printer.separated(regions, |printer, &region| printer.region(region, RegionStyle::FULL))
        }
        Element::Successor(index) => {
            let (block, arguments) = ir.successor(op, index);
            printer.successor(block, arguments)
        }
        _ => printer.functional_type(op),
    };
}

#[inline]
fn operands(ir: &Ir, op: Op, port: usize) -> &[Value] {
    let operands = ir.own_operands(op);
    &operands[port_range(ir.def(op).operands, operands.len(), port)]
}

#[inline]
fn results(ir: &Ir, op: Op, port: usize) -> impl Iterator<Item = Value> {
    let range = port_range(ir.def(op).results, ir.results(op).len(), port);
    ir.results(op).skip(range.start).take(range.len())
}

/// Whether a variable has anything to show; `None` for an element that is no variable.
#[inline]
fn is_present(ir: &Ir, op: Op, element: &Element) -> Option<bool> {
    Some(match *element {
        Element::Operand(port) | Element::OperandType(port) => !operands(ir, op, port).is_empty(),
        Element::ResultType(port) => results(ir, op, port).next().is_some(),
        Element::Attr(index) => ir.properties(op)[index].is_some(),
        Element::Region(index) => {
            ir.regions(op).get(index).and_then(|&r| ir.entry_block(r)).is_some()
        }
        _ => return None,
    })
}
