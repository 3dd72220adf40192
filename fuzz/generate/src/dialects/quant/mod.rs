//! Programs with quantized types, recorded ranges, composite calls and `tf.XlaCallModule`.

mod call_module;
mod casts;
mod composites;
mod ranges;

use passfuzz_engine::dialects::{arith, tf::CONST};

use super::tf;
use crate::Feature;
use crate::prelude::*;

const ORDINARY: &[&[Production]] = &[tf::MATH, tf::SHAPING, tf::NETWORK, tf::EFFECTS, tf::BRANCHES];

pub static QUANT: Profile = Profile {
    name: "quant",
    about: "TensorFlow functions with quantization casts, recorded ranges and composite calls",
    productions: &[
        tf::MATH,
        tf::SHAPING,
        tf::BRANCHES,
        tf::CALLS,
        ranges::RANGES,
        composites::COMPOSITES,
        call_module::CALLS,
    ],
    focus: casts::ANY_CASTS,
    random_type,
    leaf,
    build: |g| {
        let mut types = g.main_types();
        types.extend(g.choices.chance(50).then(|| g.ir.tensor_type(&[], Type::I1)));
        g.main(&types, |g| {
            g.statements(usize::MAX);
            tf::results(g)
        });
        composites::add_library(g);
    },
};

static RANGES: Profile = Profile {
    name: "quant-ranges",
    about: "TensorFlow functions with recorded ranges around ops that keep or fix the scale",
    productions: ORDINARY,
    focus: ranges::RANGES,
    ..QUANT
};

static COMPOSITES: Profile = Profile {
    name: "quant-composites",
    about: "TensorFlow functions with calibrated calls of matmul and convolution composites",
    productions: &[tf::MATH, tf::SHAPING, tf::EFFECTS, tf::BRANCHES, ranges::RANGES],
    focus: composites::COMPOSITES,
    ..QUANT
};

static CALL_MODULES: Profile = Profile {
    name: "tf-call-modules",
    about: "TensorFlow functions that call StableHLO modules through tf.XlaCallModule",
    productions: ORDINARY,
    focus: call_module::CALLS,
    random_type: call_module::random_type,
    ..QUANT
};

static ENTRY_FUNCTIONS: Profile = Profile {
    name: "tf-entry-functions",
    about: "TensorFlow functions with tf.XlaCallModule ops that are yet to be serialized",
    focus: call_module::UNSERIALIZED_CALLS,
    ..CALL_MODULES
};

/// MLIR's `canonicalize` drops a `dcast` of a `qcast` on purpose, which only the `bounded` contract
/// allows. So the family of that pass has this pair only in TensorFlow's copies, which keep it.
static CASTS: Profile = Profile {
    name: "quant-casts",
    about: "chains of quantization casts on scalars and tensors, among scalar arithmetic",
    productions: &[super::arith::INTEGER, super::arith::FLOAT],
    focus: casts::EXACT_CASTS,
    random_type: casts::random_type,
    leaf: |g, ty| {
        if ty.as_scalar().is_some() { super::arith::leaf(g, ty) } else { dense_constant(g, ty) }
    },
    build: |g| g.ordinary_main(),
};

static ROUNDINGS: Profile = Profile {
    name: "quant-roundings",
    about: "quantization casts among scalar arithmetic, with the pairs that round and clamp",
    focus: casts::ANY_CASTS,
    ..CASTS
};

pub(super) fn register(catalog: &mut Catalog) {
    catalog.add_family(&["quant-fold-lossy-casts"], &QUANT);
    catalog.add_family(&["quant-fold-lossy-casts"], &ROUNDINGS);
    catalog.add_family(&["canonicalize"], &CASTS);
    let on_ranges = [
        "quant-convert-tf-custom-aggregator-op-to-quant-stats",
        "quant-remove-redundant-stats",
        "quant-prepare-quantize",
    ];
    catalog.add_family(&on_ranges, &RANGES);
    let on_composites = ["quant-insert-quantized-functions", "quant-quantize-composite-functions"];
    catalog.add_family(&on_composites, &COMPOSITES);
    catalog.add_family(&["tf-xla-call-module-serialization"], &ENTRY_FUNCTIONS);
    catalog.add_family(&["tf-xla-call-module-op-to-stablehlo-pass"], &CALL_MODULES);
}

fn random_type(g: &mut Generator) -> Type {
    let ty = tf::random_type(g);
    if g.choices.chance(25) {
        return ty;
    }
    let shape: Shape =
        (0..g.choices.pick(&[1, 2, 2, 2, 3, 4])).map(|_| g.choices.between(1, 3)).collect();
    g.ir.tensor_type(
        if shape.iter().product::<i64>() > 24 { &shape[2..] } else { &shape },
        Type::F32,
    )
}

/// A subject that has `quant` need not have `tf`.
fn leaf(g: &mut Generator, ty: Type) -> Option<Value> {
    if g.settings.vocabulary.allows(Feature::Op(&CONST)) {
        tf::leaf(g, ty)
    } else {
        dense_constant(g, ty)
    }
}

fn dense_constant(g: &mut Generator, ty: Type) -> Option<Value> {
    let is_small = g.choices.chance(60);
    let value =
        g.choices.literal(&g.ir, ty, is_small).filter(|&v| g.ir.attr_type(v) == Some(ty))?;
    g.emit_value(OpState::new(&arith::CONSTANT).attr("value", value).result(ty))
}
