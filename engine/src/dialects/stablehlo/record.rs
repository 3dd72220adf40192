//! Attributes that are written `<name = value, ...>`. Their parameters are the fields, in order.

use crate::prelude::*;

/// A field that the text leaves out is empty, zero, or a unit attribute.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Ints(&'static str),
    Int(&'static str),
    Any(&'static str),
}

impl Field {
    fn name(self) -> &'static str {
        let (Self::Ints(name) | Self::Int(name) | Self::Any(name)) = self;
        name
    }

    fn kind(self) -> AttrKind {
        match self {
            Self::Ints(_) => AttrKind::DenseArray(Type::I64),
            Self::Int(_) => AttrKind::Int(Type::I64),
            Self::Any(_) => AttrKind::Any,
        }
    }

    fn default(self, context: &Context) -> Attr {
        match self {
            Self::Ints(_) => context.dense_array_attr(Type::I64, &[]),
            Self::Int(_) => context.i64_attr(0),
            Self::Any(_) => context.unit_attr(),
        }
    }
}

pub(super) fn parse(parser: &mut Parser, fields: &[Field]) -> ParseResult<List<Attr>> {
    parser.expect("<")?;
    parse_fields(parser, fields)
}

/// Reads from after the opening bracket.
pub(super) fn parse_fields(parser: &mut Parser, fields: &[Field]) -> ParseResult<List<Attr>> {
    let mut values: List<Attr> = fields.iter().map(|field| field.default(&parser.ir)).collect();
    while !parser.eat(">") {
        let Some(index) = fields.iter().position(|field| parser.peek(field.name())) else {
            let names: Vec<_> = fields.iter().map(|field| field.name()).collect();
            return Err(parser.expected(&format!("one of {}", names.join(", "))));
        };
        parser.word()?;
        parser.expect("=")?;
        values[index] = parser.attr_of_kind(fields[index].kind())?;
        if !parser.peek(">") {
            parser.expect(",")?;
        }
    }
    Ok(values)
}

pub(super) fn print(printer: &mut Printer, fields: &[Field], values: &[Attr]) {
    print_fields(printer.text("<"), fields, values);
}

pub(super) fn print_fields(printer: &mut Printer, fields: &[Field], values: &[Attr]) {
    let context = printer.context;
    let shown =
        fields.iter().zip(values).filter(|(_, value)| context.as_dense_array(**value) != Some(&[]));
    printer.separated(shown, |printer, (field, &value)| {
        printer.text(field.name()).text(" = ");
        match context.attr_data(value) {
            AttrData::Int(Type::I64, _) => printer.attr_of_kind(AttrKind::Int(Type::I64), value),
            _ => printer.attr_of_kind(field.kind(), value),
        }
    });
    printer.text(">");
}
