//! `--semantics FILE`: ops that we do not know, defined by MLIR functions over ops that we do.
//!
//! Each such op becomes an ordinary definition with semantics and a production. Definitions are
//! statics and their hooks plain functions, so what they need is leaked and kept in one table.

use std::sync::{PoisonError, RwLock};

use passfuzz_engine::define::{ANY, Effects, OpDef, OpMap, Port, Traits, many};
use passfuzz_engine::ir::{Attr, Ir, List, Op, OpState, Type};
use passfuzz_engine::{Dialect, ensure};
use passfuzz_generate::dialects::scalar::SCALAR;
use passfuzz_generate::{Generator, Production, Profile};
use passfuzz_oracle::{Machine, State, Step, StopKind, Val};

use crate::{Result, Source, Toolkit};

/// On a function, the name of the op that it defines.
const OP_ATTR: &str = "passfuzz.op";
/// On an argument, the name of the op's attribute that it receives, and its value if that is absent.
const ATTR_ATTR: &str = "passfuzz.attr";
const DEFAULT_ATTR: &str = "passfuzz.default";

/// The name of the profile that mixes the defined ops into scalar programs.
pub(crate) const PROFILE: &str = "semantics";

/// An argument that receives an attribute.
struct Parameter {
    name: &'static str,
    ty: Type,
    default: Option<Attr>,
}

/// The meaning of an op on one list of types.
struct Overload {
    library: &'static Ir,
    function: Op,
    operands: List<Type>,
    parameters: Vec<Parameter>,
    results: List<Type>,
}

static OVERLOADS: RwLock<Option<OpMap<&'static [Overload]>>> = RwLock::new(None);

fn overloads(def: &'static OpDef) -> &'static [Overload] {
    let table = OVERLOADS.read().unwrap_or_else(PoisonError::into_inner);
    table.as_ref().and_then(|table| table.get(def).copied()).unwrap_or_default()
}

impl Overload {
    fn of(library: &'static Ir, function: Op) -> std::result::Result<Self, String> {
        let (inputs, results) = library.signature(function).ok_or("is no function")?;
        ensure!(
            library.child_blocks(function).next().is_some(),
            "defines an op, so it needs a body"
        );
        ensure!(
            inputs.iter().chain(results).all(|ty| ty.as_scalar().is_some()),
            "defines an op, so it takes and gives only integers, indices and floats"
        );
        let attrs = library
            .attr(function, "arg_attrs")
            .and_then(|attrs| library.as_array(attrs))
            .unwrap_or_default();
        let mut overload = Self {
            library,
            function,
            operands: List::new(),
            parameters: Vec::new(),
            results: results.into(),
        };
        for (index, &ty) in inputs.iter().enumerate() {
            let get = |name| library.dict_get(*attrs.get(index)?, name);
            let Some(name) = get(ATTR_ATTR) else {
                ensure!(
                    overload.parameters.is_empty(),
                    "must have its '{ATTR_ATTR}' arguments after all others"
                );
                overload.operands.push(ty);
                continue;
            };
            let name = library.as_str(name).ok_or(format!("needs a string as '{ATTR_ATTR}'"))?;
            let default = get(DEFAULT_ATTR);
            ensure!(
                default.is_none_or(|value| library.attr_type(value) == Some(ty)),
                "needs a '{DEFAULT_ATTR}' of the type of its argument"
            );
            overload.parameters.push(Parameter { name, ty, default });
        }
        Ok(overload)
    }
}

impl Toolkit {
    /// Adds the ops that the functions of `source` define, and the profile `semantics` for them.
    pub fn add_semantics(&mut self, source: &Source) -> Result<()> {
        let library: &'static Ir = Box::leak(Box::new(source.load(&self.registry, None)?));
        let mut by_name: Vec<(&'static str, Vec<Overload>)> = Vec::new();
        for function in library.top_level_ops().filter(|&op| library.attr(op, OP_ATTR).is_some()) {
            let wrong = |message: String| source.error(&library.error(function, message));
            let name = library.string_value(function, OP_ATTR).filter(|name| name.contains('.'));
            let name = name.ok_or_else(|| {
                wrong(format!("needs a name such as \"math.absi\" as '{OP_ATTR}'"))
            })?;
            if self.registry.op(name).is_some_and(|def| !def.traits.contains(Traits::UNKNOWN)) {
                return Err(wrong(format!("defines '{name}', which is built in")));
            }
            let overload = Overload::of(library, function).map_err(wrong)?;
            match by_name.iter_mut().find(|entry| entry.0 == name) {
                Some((_, others))
                    if others.iter().any(|o| {
                        o.operands == overload.operands && o.results == overload.results
                    }) =>
                {
                    return Err(wrong(format!("defines '{name}' again for the same types")));
                }
                Some((_, others)) => others.push(overload),
                None => by_name.push((name, vec![overload])),
            }
        }
        if by_name.is_empty() {
            crate::error::bail!(
                "{} defines no op: no function has the attribute '{OP_ATTR}'",
                source.name
            );
        }
        let focus: Vec<_> = by_name
            .into_iter()
            .map(|(name, overloads)| Production {
                op: self.define(name, overloads),
                weight: 1,
                emit,
            })
            .collect();
        let profile = Profile {
            name: PROFILE,
            about: "scalar programs with the ops of --semantics",
            focus: focus.leak(),
            random_type,
            ..SCALAR
        };
        self.catalog.add_profile(Box::leak(Box::new(profile)));
        self.foreign_semantics = Some(library.to_string());
        Ok(())
    }

    fn define(&mut self, name: &'static str, overloads: Vec<Overload>) -> &'static OpDef {
        const PORTS: &[Port] = &[many("values", ANY)];
        // A definition may call a function that has no body, and so give the op an effect.
        let library = overloads[0].library;
        let has_effects =
            library.top_level_ops().any(|op| library.child_blocks(op).next().is_none());
        let effects = if has_effects { Effects::Unknown } else { Effects::None };
        let def: &'static OpDef = Box::leak(Box::new(
            OpDef::new(name, "defined by --semantics")
                .operands(PORTS)
                .results(PORTS)
                .effects(effects),
        ));
        let ops: &[&[&OpDef]] = vec![&*vec![def].leak()].leak();
        self.registry.add_dialect(Box::leak(Box::new(Dialect::new(def.dialect(), ops))));
        self.semantics.op(def, run);
        *OVERLOADS
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert_default()
            .entry(def) = Some(overloads.leak());
        def
    }
}

/// Runs the overload for the op's types, on its operands and attributes.
fn run(machine: &mut Machine, op: Op) -> Step {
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
            .or(default.map(|attr| (overload.library, attr)));
        let value = given.and_then(|(ir, attr)| match ir.attr_data(attr) {
            passfuzz_engine::ir::AttrData::Unit if *ty == Type::I1 => Some(Val::bool(true)),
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
    let is_empty_flags = |attr| matches!(ir.attr_data(attr), passfuzz_engine::ir::AttrData::Enum(def, 0) if def.is_flags);
    if let Some((name, _)) =
        ir.attrs(op).find(|&(name, attr)| !is_read(name) && !is_empty_flags(attr))
    {
        return StopKind::Unsupported.at(op, format!("with the attribute '{name}'"));
    }
    let mut state = State::default();
    state.reset(machine.state.mode, machine.state.fuel);
    let results = machine.nested(op, |machine| {
        let results = Machine::new(overload.library, machine.semantics, &mut state).call(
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
        let name = ir.string_attr(overload.library.as_bytes(event.name).unwrap_or_default());
        machine.opaque(op, name, event.values, &[])?;
    }
    machine.give_all(op, results)
}

fn emit(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let has_operand =
        |overload: &&Overload| overload.operands.first().is_none_or(|ty| g.types.contains(ty));
    let suited: List<_> = overloads(def).iter().filter(has_operand).collect();
    let overload = g.choices.pick_from(suited)?;
    let mut state = OpState::new(def).results(&overload.results);
    // Constant operands are what reach a tool's folders.
    let constant_percent = g.choices.pick(&[0, 30, 100]);
    for &ty in &overload.operands {
        state.operands.push(if g.choices.chance(constant_percent) {
            g.leaf(ty)
        } else {
            g.value(ty)
        }?);
    }
    for parameter in &overload.parameters {
        let (is_small, is_given) =
            (g.choices.chance(70), parameter.default.is_none() || g.choices.chance(70));
        state.set_attr(
            parameter.name,
            g.choices.literal(&g.ir, parameter.ty, is_small).filter(|_| is_given),
        );
    }
    g.emit(state).map(drop)
}

/// Mostly a type that a defined op works on.
fn random_type(g: &mut Generator) -> Type {
    let all = g.settings.profile.focus.iter().flat_map(|production| overloads(production.op));
    let ty = g
        .choices
        .pick_from(all.flat_map(|overload| overload.operands.iter().chain(&overload.results)));
    ty.copied()
        .filter(|_| g.types.is_empty() || g.choices.chance(75))
        .unwrap_or_else(|| (SCALAR.random_type)(g))
}
