//! Programs with the defined ops.

use passfuzz_engine::define::OpDef;
use passfuzz_engine::ir::{List, OpState, Type};
use passfuzz_generate::dialects::scalar::SCALAR;
use passfuzz_generate::{Generator, Production, Profile};

use super::overload::Overload;
use super::{PROFILE, overloads};

pub(super) fn profile(ops: Vec<&'static OpDef>) -> Profile {
    let focus: Vec<_> = ops.into_iter().map(|op| Production { op, weight: 1, emit }).collect();
    Profile {
        name: PROFILE,
        about: "scalar programs with the ops of --semantics",
        focus: focus.leak(),
        random_type,
        ..SCALAR
    }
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
