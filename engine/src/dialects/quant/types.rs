//! `!quant.uniform<i8<MIN:MAX>:f32, SCALE:ZERO>`, and `<i8:f32:AXIS, {SCALE:ZERO, ...}>`.

use std::ops::RangeInclusive;

use crate::prelude::*;

/// Its parameters are the storage type, the expressed type, an array of the limits and the axis if
/// there is one, the scales and the zero points. A form that we only carry along, such as scales by
/// block, has its text as the one parameter.
pub static UNIFORM: Syntax = Syntax { name: "quant.uniform", parse, print };

const MAX_STORAGE_WIDTH: u32 = 32;

/// A stored integer `q` means `(q - zero_point) * scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    pub scale: f64,
    pub zero_point: i64,
}

/// A quantized element type.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub width: u32,
    pub is_signed: bool,
    /// The integers that may be stored.
    pub limits: RangeInclusive<i64>,
    pub expressed: FloatKind,
    /// The dimension that has parameters for each of its indices. Without one there is one set.
    pub axis: Option<usize>,
    pub parameters: List<Parameters>,
}

impl Uniform {
    /// A type with one set of parameters that uses all of its storage.
    pub fn new(width: u32, is_signed: bool, expressed: FloatKind, parameters: Parameters) -> Self {
        let (limits, parameters) = (full_range(width, is_signed), List::from_slice(&[parameters]));
        Self { width, is_signed, limits, expressed, axis: None, parameters }
    }

    /// The quantized type that `ty` is, or has as its element.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::decode(context, context.as_custom_type(context.element_type(ty), &UNIFORM)?)
    }

    pub fn to_type(&self, context: &Context) -> Type {
        context.custom_type(&UNIFORM, &self.encode(context))
    }

    /// The integers that it stores: `iN` or `uiN`.
    pub fn storage(&self) -> ScalarType {
        let sign = if self.is_signed { Signedness::Signless } else { Signedness::Unsigned };
        ScalarType::Int(self.width as u8, sign)
    }

    /// Whether each scale is a positive number within the range of the expressed type.
    pub fn has_valid_scales(&self) -> bool {
        let number = |bits| Float::from_bits(self.expressed, bits).to_f64();
        let largest = number(Float::from_f64(self.expressed, f64::INFINITY).bits() - 1);
        self.parameters.iter().all(|each| (number(1)..=largest).contains(&each.scale))
    }

    fn encode(&self, context: &Context) -> List<Attr> {
        let array = |values: &[i64]| context.dense_array_attr(Type::I64, values);
        let column = |field: fn(&Parameters) -> i64| {
            array(&self.parameters.iter().map(field).collect::<List<_>>())
        };
        let mut layout = List::from_slice(&[*self.limits.start(), *self.limits.end()]);
        layout.extend(self.axis.map(|axis| axis as i64));
        List::from_slice(&[
            context.type_attr(Type::scalar(self.storage())),
            context.type_attr(Type::float(self.expressed)),
            array(&layout),
            column(|each| each.scale.to_bits() as i64),
            column(|each| each.zero_point),
        ])
    }

    fn decode(context: &Context, encoded: &[Attr]) -> Option<Self> {
        let &[storage, expressed, layout, scales, zero_points] = encoded else { return None };
        let (storage, layout) = (context.as_type(storage)?, context.as_dense_array(layout)?);
        let pairs =
            context.as_dense_array(scales)?.iter().zip(context.as_dense_array(zero_points)?);
        let parameters = |(&scale, &zero_point): (&i64, &i64)| Parameters {
            scale: f64::from_bits(scale as u64),
            zero_point,
        };
        Some(Self {
            width: storage.int_width()?,
            is_signed: storage.is_signless_int(),
            limits: layout[0]..=layout[1],
            expressed: context.as_type(expressed)?.float_kind()?,
            axis: layout.get(2).map(|&axis| axis as usize),
            parameters: pairs.map(parameters).collect(),
        })
    }
}

fn full_range(width: u32, is_signed: bool) -> RangeInclusive<i64> {
    let least = if is_signed { -(1 << (width - 1)) } else { 0 };
    least..=least + (1 << width) - 1
}

/// The `<...>` that `text` starts with, if it has floats for storage or scales by block.
fn foreign_form(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth <= 0
    })?;
    let inside = text[..end].strip_prefix('<')?.trim_start();
    let is_by_block = inside.split(',').next()?.contains('{');
    (inside.starts_with('f') || is_by_block).then(|| &text[..=end])
}

fn parse(parser: &mut Parser) -> ParseResult<List<Attr>> {
    if let Some(text) = foreign_form(parser.rest()) {
        parser.advance(text.len());
        return Ok(List::from_slice(&[parser.ir.string_attr(text)]));
    }
    parser.expect("<")?;
    let (width, is_signed, limits) = parse_storage(parser)?;
    parser.expect(":")?;
    let start = parser.position();
    let expressed = parser.ty()?.float_kind();
    let expressed = expressed.ok_or_else(|| parser.error_at(start, "expected a float type"))?;
    let axis = if parser.eat(":") { Some(parse_axis(parser)?) } else { None };
    parser.expect(",")?;
    let start = parser.position();
    let parameters = match axis {
        Some(_) => parser.delimited("{", "}", parse_parameters)?,
        None => List::from_slice(&[parse_parameters(parser)?]),
    };
    let uniform = Uniform { width, is_signed, limits, expressed, axis, parameters };
    if uniform.parameters.is_empty() || !uniform.has_valid_scales() {
        let message = format!("expected scales that are positive numbers of {}", expressed.name());
        return Err(parser.error_at(start, message));
    }
    parser.expect(">").map(|()| uniform.encode(&parser.ir))
}

fn parse_storage(parser: &mut Parser) -> ParseResult<(u32, bool, RangeInclusive<i64>)> {
    let (start, word) = (parser.position(), parser.word()?);
    let (sign, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    let width = digits.parse().ok().filter(|width| (1..=MAX_STORAGE_WIDTH).contains(width));
    let Some(width) = width.filter(|_| ["i", "si", "u", "ui"].contains(&sign)) else {
        return Err(parser.error_at(start, "expected storage of 1 to 32 bits, such as i8 or u8"));
    };
    let is_signed = !sign.starts_with('u');
    let full = full_range(width, is_signed);
    if !parser.eat("<") {
        return Ok((width, is_signed, full));
    }
    let least = parser.integer()?;
    parser.expect(":")?;
    let most = parser.integer()?;
    if least >= most || !full.contains(&least) || !full.contains(&most) {
        return Err(parser.error_at(start, format!("{least}:{most} is no range of {word}")));
    }
    parser.expect(">").map(|()| (width, is_signed, least..=most))
}

fn parse_axis(parser: &mut Parser) -> ParseResult<usize> {
    let start = parser.position();
    let axis = parser.int_of_type(Type::I32)?.signed().try_into();
    axis.map_err(|_| parser.error_at(start, "the quantized dimension cannot be negative"))
}

fn parse_parameters(parser: &mut Parser) -> ParseResult<Parameters> {
    let scale = parser.float(FloatKind::F64)?.to_f64();
    Ok(Parameters { scale, zero_point: if parser.eat(":") { parser.integer()? } else { 0 } })
}

fn print(printer: &mut Printer, encoded: &[Attr]) {
    let context = printer.context;
    let Some(uniform) = Uniform::decode(context, encoded) else {
        printer.text(context.as_str(encoded[0]).unwrap_or_default());
        return;
    };
    printer.text(if uniform.is_signed { "<i" } else { "<u" }).number(uniform.width);
    if uniform.limits != full_range(uniform.width, uniform.is_signed) {
        let (least, most) = uniform.limits.into_inner();
        printer.text("<").number(least).text(":").number(most).text(">");
    }
    printer.text(":").text(uniform.expressed.name());
    match uniform.axis {
        Some(axis) => printer.text(":").number(axis).text(", {"),
        None => printer.text(", "),
    };
    printer.separated(&uniform.parameters, |printer, each| {
        printer.text(&Float::from_f64(FloatKind::F64, each.scale).to_scientific());
        if each.zero_point == 0 { printer } else { printer.text(":").number(each.zero_point) }
    });
    printer.text(if uniform.axis.is_some() { "}>" } else { ">" });
}
