//! One function of a semantics file, and running an op by it.

use passfuzz_engine::ensure;
use passfuzz_engine::ir::{Attr, AttrData, Ir, List, Op, Type};
use passfuzz_oracle::{Machine, State, Step, StopKind, Val};

use super::{Library, overloads};

/// On a function, the name of the op that it defines.
pub(super) const OP_ATTR: &str = "passfuzz.op";
/// On an argument, the name of the op's attribute that it receives, and its value if that is absent.
pub(super) const ATTR_ATTR: &str = "passfuzz.attr";
pub(super) const DEFAULT_ATTR: &str = "passfuzz.default";

/// An argument that receives an attribute.
pub(super) struct Parameter {
    pub name: &'static str,
    pub ty: Type,
    pub default: Option<Attr>,
}

/// The meaning of an op on one list of types.
pub(super) struct Overload {
    pub library: &'static Library,
    pub function: Op,
    pub operands: List<Type>,
    pub parameters: Vec<Parameter>,
    pub results: List<Type>,
}

/// The dictionary of each argument of a function; none at all if none has attributes.
pub(super) fn argument_attrs(ir: &Ir, function: Op) -> &[Attr] {
    ir.attr(function, "arg_attrs").and_then(|attrs| ir.as_array(attrs)).unwrap_or_default()
}

impl Overload {
    pub fn of(library: &'static Library, function: Op) -> Result<Self, String> {
        let ir = &library.ir;
        let (inputs, results) = ir.signature(function).ok_or("is no function")?;
        ensure!(ir.child_blocks(function).next().is_some(), "defines an op, so it needs a body");
        ensure!(
            inputs.iter().chain(results).all(|ty| ty.as_scalar().is_some()),
            "defines an op, so it takes and gives only integers of up to 128 bits, indices and floats"
        );
        let attrs = argument_attrs(ir, function);
        let mut overload = Self {
            library,
            function,
            operands: List::new(),
            parameters: Vec::new(),
            results: results.into(),
        };
        for (index, &ty) in inputs.iter().enumerate() {
            let get = |name| ir.dict_get(*attrs.get(index)?, name);
            let Some(name) = get(ATTR_ATTR) else {
                ensure!(
                    overload.parameters.is_empty(),
                    "must have its '{ATTR_ATTR}' arguments after all others"
                );
                overload.operands.push(ty);
                continue;
            };
            let name = ir.as_str(name).ok_or(format!("needs a string as '{ATTR_ATTR}'"))?;
            let default = get(DEFAULT_ATTR);
            ensure!(
                default.is_none_or(|value| ir.attr_type(value) == Some(ty)),
                "needs a '{DEFAULT_ATTR}' of the type of its argument"
            );
            overload.parameters.push(Parameter { name, ty, default });
        }
        Ok(overload)
    }
}

/// Runs the overload for the op's types, on its operands and attributes.
pub(super) fn run(machine: &mut Machine, op: Op) -> Step {
    let (ir, mut arguments) = (machine.ir, machine.get_all(machine.ir.operands(op)));
    let fits = |overload: &&Overload| {
        overload.operands == ir.operand_types(op) && overload.results == ir.result_types(op)
    };
    let Some(overload) = overloads(ir.def(op)).iter().find(fits) else {
        return machine.unsupported_types(op);
    };
    for Parameter { name, ty, default } in &overload.parameters {
        let given = ir
            .attr(op, name)
            .map(|attr| (ir, attr))
            .or(default.map(|attr| (&overload.library.ir, attr)));
        let value = given.and_then(|(ir, attr)| match ir.attr_data(attr) {
            AttrData::Unit if *ty == Type::I1 => Some(Val::bool(true)),
            _ => Val::from_scalar(ir, attr).filter(|_| ir.attr_type(attr) == Some(*ty)),
        });
        let Some(value) = value else {
            return StopKind::Unsupported.at(op, format!("without a fitting attribute '{name}'"));
        };
        arguments.push(value);
    }
    // An attribute that the definition does not read may change what the op means.
    let is_read = |name: &str| {
        overload.parameters.iter().any(|parameter| parameter.name == name) || name.contains('.')
    };
    let is_empty_flags =
        |attr| matches!(ir.attr_data(attr), AttrData::Enum(def, 0) if def.is_flags);
    if let Some((name, _)) =
        ir.attrs(op).find(|&(name, attr)| !is_read(name) && !is_empty_flags(attr))
    {
        return StopKind::Unsupported.at(op, format!("with the attribute '{name}'"));
    }
    let mut state = State::default();
    state.reset(machine.state.mode, machine.state.fuel);
    let results = machine.nested(op, |machine| {
        let results = Machine::new(&overload.library.ir, machine.semantics, &mut state).call(
            overload.function,
            overload.function,
            arguments,
        );
        // A failed assertion is a broken precondition.
        results.or_else(|stop| {
            if stop.kind == StopKind::Error { StopKind::UndefinedBehaviour } else { stop.kind }
                .at(op, stop.reason)
        })
    })?;
    machine.state.fuel = state.fuel;
    for event in state.trace {
        let name = ir.string_attr(overload.library.ir.as_bytes(event.name).unwrap_or_default());
        machine.opaque(op, name, event.values, &[])?;
    }
    machine.give_all(op, results)
}
