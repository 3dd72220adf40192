//! A function and its arguments as people write them, on the command line and in findings.

use passfuzz_engine::did_you_mean;
use passfuzz_engine::ir::{Attr, DYNAMIC, Ir, Type};
use passfuzz_engine::num::Float;
use passfuzz_engine::text::parse_attr;
use passfuzz_oracle::{Input, entry_points, find_entry};

use crate::error::bail;
use crate::{Error, Result, Toolkit};

/// Each argument as a literal that [`parse_input`] reads back.
pub(crate) fn show_arguments(ir: &Ir, input: &Input) -> Vec<String> {
    let literal = |&attr: &Attr| match ir.as_float(attr) {
        Some(value) => format!("{value} : {}", value.kind().name()),
        None => ir.show_attr(attr),
    };
    input.arguments.iter().map(literal).collect()
}

/// The input that an entry's name and literals stand for. With no name it is for `@main`, or for
/// the only public function.
pub(crate) fn parse_input(
    toolkit: &Toolkit,
    ir: &Ir,
    entry: Option<&str>,
    literals: &[String],
) -> Result<Input> {
    let (name, types) = choose_entry(toolkit, ir, entry)?;
    if types.len() != literals.len() {
        let name = ir.show_attr(ir.symbol_attr(name));
        bail!(
            "{name} takes {} argument{}, but got {}; give each with --arg",
            types.len(),
            if types.len() == 1 { "" } else { "s" },
            literals.len()
        );
    }
    let arguments =
        types.iter().zip(literals).map(|(&ty, text)| parse_literal(toolkit, ir, ty, text.trim()));
    Ok(Input { entry: name, arguments: arguments.collect::<Result<_>>()? })
}

/// The name and the argument types of the function that `--entry` means.
pub(crate) fn choose_entry<'a>(
    toolkit: &Toolkit,
    ir: &'a Ir,
    entry: Option<&str>,
) -> Result<(Attr, &'a [Type])> {
    let written = entry.unwrap_or("main");
    let reference =
        parse_attr(&toolkit.registry, ir, written, None).ok().and_then(|attr| ir.as_symbol(attr));
    let name = reference.unwrap_or_else(|| ir.string_attr(written.trim_start_matches('@')));
    match (find_entry(ir, name), &entry_points(ir).collect::<Vec<_>>()[..]) {
        (Some((_, types)), _) => Ok((name, types)),
        (None, &[only]) if entry.is_none() => Ok(only),
        (None, _) if entry.is_none() => bail!("there is no @main; name the function with --entry"),
        (None, all) => {
            let hint = did_you_mean(written, all.iter().filter_map(|entry| ir.as_str(entry.0)));
            bail!("there is no function '{written}'{hint}")
        }
    }
}

fn parse_literal(toolkit: &Toolkit, ir: &Ir, ty: Type, text: &str) -> Result<Attr> {
    let Some(wanted) = toolkit.semantics.literal_type(ir, ty) else {
        bail!("an argument of type '{}' cannot be given", ir.show_type(ty));
    };
    let element = ir.element_type(wanted);
    // Rust reads `nan`, `inf` and `1e9`, which MLIR does not.
    let untyped = text
        .strip_suffix(&ir.show_type(element))
        .and_then(|rest| rest.trim_end().strip_suffix(':'));
    let float = element.float_kind().zip(untyped.unwrap_or(text).trim().parse().ok());
    let mut spelled =
        float.map_or(text.to_owned(), |(kind, value)| Float::from_f64(kind, value).to_string());
    if ir.is_tensor(wanted) && !text.starts_with("dense") {
        spelled = format!("dense<{spelled}>");
    }
    let attr = parse_attr(&toolkit.registry, ir, &spelled, Some(wanted));
    let attr = attr.map_err(|error| Error::Usage(format!("bad argument '{text}': {error}")))?;
    let fits_shape = |found| match (ir.shape(wanted), ir.shape(found)) {
        (Some(wanted), Some(found)) => {
            wanted.len() == found.len()
                && wanted.iter().zip(found).all(|(&a, &b)| a == b || a == DYNAMIC)
        }
        _ => ir.is_tensor(wanted) == ir.is_tensor(found),
    };
    // A handle that does not say what it holds takes contents of any type.
    let is_open =
        ir.element_type(ty) != element && ir.is_tensor(wanted) && ir.shape(wanted).is_none();
    if !ir
        .attr_type(attr)
        .is_some_and(|found| (is_open || ir.element_type(found) == element) && fits_shape(found))
    {
        bail!("bad argument '{text}': it is not of type '{}'", ir.show_type(wanted));
    }
    Ok(attr)
}
