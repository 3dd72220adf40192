//! `tf.XlaCallModule`, which calls `main` of a module that it holds as a string.
//!
//! Before it is serialized the string is empty, and `_entry_function` names a function of the
//! surrounding module instead.

use crate::dialects::{func, tf};
use crate::prelude::*;
use crate::text::{self, ParseOptions};

pub const ENTRY_ATTR: &str = "_entry_function";

/// Marks the functions that are in a module only for the sake of such ops.
pub const PAYLOAD_MARK: &str = "_from_xla_call_module";

const ARRAY: AttrKind = AttrKind::Is("an array", |context, attr| context.as_array(attr).is_some());

ops! {
    XLA_CALL_MODULE = OpDef::new("tf.XlaCallModule", "calls `main` of the StableHLO module that it holds")
        .operands(&[many("arguments", tf::TENSOR)])
        .results(&[many("outputs", tf::TENSOR)])
        .attrs(&[
            required("Sout", ARRAY),
            optional("dim_args_spec", ARRAY),
            required("module", AttrKind::String),
            optional("platforms", ARRAY),
            required("version", tf::I64_ATTR),
        ])
        .verify_symbols(|ir, op, symbols| {
            let entry = symbols.resolve(ir, op, ENTRY_ATTR).filter(|&entry| ir.is(entry, &func::FUNC));
            ensure!(entry.is_some() || !is_unserialized(ir, op), "needs a function as '{ENTRY_ATTR}'");
            Ok(())
        });
}

/// Describes a call of the module with this text.
pub fn call_module(ir: &Ir, module: &str, platforms: &[&str], results: &[Type]) -> OpState {
    let shapes: List<_> = results.iter().map(|&ty| tf::shape_attr(ir, ir.shape(ty))).collect();
    let platforms: List<_> = platforms.iter().map(|name| ir.string_attr(name)).collect();
    OpState::new(&XLA_CALL_MODULE)
        .attr("Sout", ir.array_attr(&shapes))
        .attr("module", ir.string_attr(module))
        .attr("platforms", ir.array_attr(&platforms))
        .attr("version", ir.i64_attr(9))
        .results(results)
}

/// Whether the callee is the function that [`ENTRY_ATTR`] names.
pub fn is_unserialized(ir: &Ir, op: Op) -> bool {
    ir.string_value(op, "module") == Some("") && ir.attr(op, ENTRY_ATTR).is_some()
}

fn length(ir: &Ir, op: Op, name: &str) -> usize {
    ir.attr(op, name).and_then(|attr| ir.as_array(attr)).map_or(0, <[Attr]>::len)
}

/// Whether `main` takes the index of the platform before the op's operands.
pub fn takes_platform_index(ir: &Ir, op: Op) -> bool {
    length(ir, op, "platforms") > 1
}

/// A valid module that an op holds, in the op's context.
pub struct Payload {
    pub ir: Ir,
    pub main: Op,
}

impl Payload {
    /// Reads the op's `module`. The error says why it cannot be used.
    pub fn read(registry: &Registry, outer: &Ir, op: Op) -> Result<Self, String> {
        ensure!(length(outer, op, "dim_args_spec") == 0, "its module takes dimension arguments");
        let source = outer.string_value(op, "module").ok_or("its module is bytecode, not text")?;
        let options = ParseOptions { context: Some(outer.context().clone()), ..Default::default() };
        let ir = text::parse_with(registry, source, 0..source.len(), &options)
            .and_then(|ir| crate::verify(&ir).map(|()| ir))
            .map_err(|error| format!("its module is invalid: {error}"))?;
        let main = SymbolTable::of(&ir, ir.root()).get(ir.string_attr("main"));
        let main = main.filter(|&main| ir.is(main, &func::FUNC) && ir.is_public(main));
        Ok(Self { main: main.ok_or("its module has no public main")?, ir })
    }
}
