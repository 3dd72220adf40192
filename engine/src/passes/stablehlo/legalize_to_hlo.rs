//! Respells StableHLO as MHLO, which TensorFlow's pipelines do before its MHLO passes.

use crate::dialects::builtin;
use crate::dialects::stablehlo::Flavor;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["legalize-to-hlo"],
    ..Pass::new(
        "stablehlo-legalize-to-hlo",
        "respells StableHLO ops, types and attributes as MHLO",
        run,
    )
};

/// Token types cross calls, so the whole module changes in one step.
fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    for op in rewriter.post_order(module) {
        retype(rewriter, op);
        if rewriter.def(op).dialect() == "stablehlo"
            && Flavor::of(rewriter, op) == Flavor::Stablehlo
        {
            respell(rewriter, op);
        }
    }
    rewriter.commit_if_edited(step!("legalize-to-hlo.respell", "gives every op its MHLO name"))
}

fn retype(rewriter: &mut Rewriter, op: Op) {
    let changed = |ir: &Ir, ty| Some(Flavor::Mhlo.translate_type(ir, ty)).filter(|&new| new != ty);
    let arguments = rewriter.child_blocks(op).flat_map(|block| rewriter.arguments(block)).copied();
    for value in arguments.chain(rewriter.results(op)).collect::<List<_>>() {
        if let Some(ty) = changed(rewriter, rewriter.type_of(value)) {
            rewriter.set_type(value, ty);
        }
    }
    let signature = rewriter.attr(op, "function_type").and_then(|attr| rewriter.as_type(attr));
    if let Some(ty) = signature.and_then(|ty| changed(rewriter, ty)) {
        rewriter.set_attr(op, "function_type", Some(rewriter.type_attr(ty)));
    }
}

fn respell(rewriter: &mut Rewriter, op: Op) {
    let name = Flavor::Mhlo.op(rewriter, rewriter.def(op)).name;
    let mut state = OpState { name, ..rewriter.state_of(op) };
    state
        .properties
        .iter_mut()
        .flatten()
        .for_each(|attr| *attr = Flavor::mhlo_attr(rewriter, *attr));
    for region in List::from(rewriter.regions(op)) {
        state.regions.push(rewriter.take_region(region));
    }
    rewriter.replace_with_new(op, state);
}
