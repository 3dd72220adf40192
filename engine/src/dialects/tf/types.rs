//! The `tf_type` types and attributes, and when two types may hold the same value.

use crate::prelude::*;

/// `!tf_type.resource<T>`: a handle. Its parameters are the types of what it may hold.
pub static RESOURCE: Syntax =
    Syntax { name: "tf_type.resource", parse: parse_subtypes, print: print_subtypes };
pub static STRING: Syntax = Syntax::bare("tf_type.string");
/// `#tf_type.shape<2x?>`. Its parameter is an array of sizes, which `<*>` lacks.
pub static SHAPE_ATTR: Syntax =
    Syntax { name: "tf_type.shape", parse: parse_shape, print: print_shape };
/// `#tf_type.func<@name, {attributes}>`.
pub static FUNC_ATTR: Syntax =
    Syntax { name: "tf_type.func", parse: parse_func, print: print_func };

pub const TENSOR: Rule = Rule::is("a tensor", Context::is_tensor);
pub const HANDLE: Rule = Rule::is("a tensor of resources", is_handle);
pub const BOOLS: Rule =
    Rule::is("a tensor of i1", |context, ty| has_element(context, ty, Type::I1));
pub const INDICES: Rule = Rule::is("a tensor of integers", |context, ty| {
    context.is_tensor(ty) && context.element_type(ty).int_width().is_some_and(|width| width > 1)
});
pub const PREDICATE: Rule =
    Rule::is("a scalar tensor of i1", |context, ty| may_be_scalar(context, ty, Type::I1));
pub const SCALAR_I32: Rule =
    Rule::is("a scalar tensor of i32", |context, ty| may_be_scalar(context, ty, Type::I32));

pub const BOOL_ATTR: AttrKind =
    AttrKind::Is("true or false", |context, attr| context.as_bool(attr).is_some());
pub const I64_ATTR: AttrKind = AttrKind::Int(Type::I64);
pub const FLOAT_ATTR: AttrKind =
    AttrKind::Is("a float", |context, attr| context.as_float(attr).is_some());
pub const INT_LIST_ATTR: AttrKind =
    AttrKind::Is("an array of integers", |context, attr| as_int_list(context, attr).is_some());
pub const SHAPE_KIND: AttrKind =
    AttrKind::Is("a shape", |context, attr| context.as_custom_attr(attr, &SHAPE_ATTR).is_some());

fn has_element(context: &Context, ty: Type, element: Type) -> bool {
    context.is_tensor(ty) && context.element_type(ty) == element
}

fn may_be_scalar(context: &Context, ty: Type, element: Type) -> bool {
    has_element(context, ty, element) && context.shape(ty).is_none_or(<[i64]>::is_empty)
}

/// `!tf_type.resource<content>`, the element of a handle.
pub fn resource_type(context: &Context, content: Option<Type>) -> Type {
    context.custom_type(&RESOURCE, content.map(|ty| context.type_attr(ty)).as_slice())
}

/// `tensor<!tf_type.resource<content>>`, the type of a variable.
pub fn handle_type(context: &Context, content: Type) -> Type {
    context.tensor_type(&[], resource_type(context, Some(content)))
}

pub fn string_type(context: &Context) -> Type {
    context.custom_type(&STRING, &[])
}

/// Whether `ty` is a tensor of resources.
pub fn is_handle(context: &Context, ty: Type) -> bool {
    context.is_tensor(ty) && context.as_custom_type(context.element_type(ty), &RESOURCE).is_some()
}

/// What a handle of type `ty` holds, if its type says so.
pub fn content_type(context: &Context, ty: Type) -> Option<Type> {
    match *context.as_custom_type(context.element_type(ty), &RESOURCE)? {
        [content] => context.as_type(content),
        _ => None,
    }
}

/// The tensor type with these dimensions, or the unranked one.
pub fn shaped_type(context: &Context, shape: Option<&[i64]>, element: Type) -> Type {
    match shape {
        Some(shape) => context.tensor_type(shape, element),
        None => context.unranked_tensor_type(element),
    }
}

/// Whether one tensor could have both shapes. `None` is the unknown rank.
pub fn are_compatible_shapes(first: Option<&[i64]>, second: Option<&[i64]>) -> bool {
    first.zip(second).is_none_or(|(first, second)| {
        first.len() == second.len()
            && first.iter().zip(second).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
    })
}

/// Whether the elements of two types are the same, or are resources that could be.
pub fn are_compatible_elements(context: &Context, first: Type, second: Type) -> bool {
    context.element_type(first) == context.element_type(second)
        || is_handle(context, first)
            && is_handle(context, second)
            && content_type(context, first)
                .zip(content_type(context, second))
                .is_none_or(|(first, second)| are_cast_compatible(context, first, second))
}

/// Whether one value could have both types.
pub fn are_cast_compatible(context: &Context, first: Type, second: Type) -> bool {
    first == second
        || context.is_tensor(first)
            && context.is_tensor(second)
            && are_compatible_elements(context, first, second)
            && are_compatible_shapes(context.shape(first), context.shape(second))
}

/// Checks that `found` are cast compatible with `wanted`. `what` names them in the error.
pub fn expect_compatible(ir: &Ir, what: &str, found: &[Type], wanted: &[Type]) -> Verified {
    let fits = found.len() == wanted.len()
        && found.iter().zip(wanted).all(|(&found, &wanted)| are_cast_compatible(ir, found, wanted));
    if fits { Ok(()) } else { ir.expect_types(what, found, wanted) }
}

/// `#tf_type.shape<...>`; `None` is the unknown rank.
pub fn shape_attr(context: &Context, shape: Option<&[i64]>) -> Attr {
    let sizes = shape.map(|shape| context.dense_array_attr(Type::I64, shape));
    context.custom_attr(&SHAPE_ATTR, sizes.as_slice())
}

/// The dimensions of a `#tf_type.shape` whose rank is known.
pub fn as_shape(context: &Context, attr: Attr) -> Option<&[i64]> {
    context.as_dense_array(*context.as_custom_attr(attr, &SHAPE_ATTR)?.first()?)
}

/// `[1, 2]`, as TensorFlow spells lists of integers.
pub fn int_list_attr(context: &Context, values: &[i64]) -> Attr {
    context.array_attr(&values.iter().map(|&value| context.i64_attr(value)).collect::<List<_>>())
}

pub fn as_int_list(context: &Context, attr: Attr) -> Option<Shape> {
    context.as_array(attr)?.iter().map(|&item| context.as_i64(item)).collect()
}

fn parse_subtypes(parser: &mut Parser) -> ParseResult<List<Attr>> {
    if !parser.peek("<") {
        return Ok(List::new());
    }
    parser.delimited("<", ">", |parser| parser.ty().map(|ty| parser.ir.type_attr(ty)))
}

fn print_subtypes(printer: &mut Printer, subtypes: &[Attr]) {
    if !subtypes.is_empty() {
        printer.text("<").separated(subtypes, |printer, &ty| printer.attr(ty)).text(">");
    }
}

fn parse_shape(parser: &mut Parser) -> ParseResult<List<Attr>> {
    parser.expect("<")?;
    if parser.eat("*") {
        return parser.expect(">").map(|()| List::new());
    }
    let mut sizes = Shape::new();
    while !parser.eat(">") {
        if !sizes.is_empty() {
            parser.dimension_separator()?;
        }
        sizes.push(parser.dimension()?.ok_or_else(|| parser.expected("a size or '?'"))?);
    }
    Ok(List::from_slice(&[parser.ir.dense_array_attr(Type::I64, &sizes)]))
}

fn print_shape(printer: &mut Printer, parameters: &[Attr]) {
    printer.text("<");
    match parameters.first().and_then(|&sizes| printer.context.as_dense_array(sizes)) {
        Some(sizes) => {
            for (index, &size) in sizes.iter().enumerate() {
                printer.text(if index == 0 { "" } else { "x" }).dimension(size);
            }
        }
        None => _ = printer.text("*"),
    }
    printer.text(">");
}

fn parse_func(parser: &mut Parser) -> ParseResult<List<Attr>> {
    parser.expect("<")?;
    let name = parser.attr()?;
    parser.expect(",")?;
    let attributes = parser.dictionary()?;
    parser.expect(">").map(|()| List::from_slice(&[name, attributes]))
}

fn print_func(printer: &mut Printer, parts: &[Attr]) {
    printer.text("<").separated(parts, |printer, &part| printer.attr(part)).text(">");
}
