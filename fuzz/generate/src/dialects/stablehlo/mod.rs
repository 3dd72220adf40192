//! StableHLO programs. Shapes are valid by construction, and small enough to run fast.

mod chains;
mod contraction;
mod control;
mod elementwise;
mod indexing;
mod movement;
mod reduction;
mod values;

use crate::prelude::*;

pub static STABLEHLO: Profile = Profile {
    name: "stablehlo",
    about: "StableHLO: elementwise, shape, indexing, reduction and control-flow ops on small tensors",
    productions: &[
        elementwise::PRODUCTIONS,
        movement::PRODUCTIONS,
        indexing::PRODUCTIONS,
        contraction::PRODUCTIONS,
        reduction::PRODUCTIONS,
        control::PRODUCTIONS,
        chains::SLICES,
        chains::PRODUCTS,
    ],
    focus: &[],
    random_type: values::random_type,
    leaf: values::constant,
    build: |g| g.ordinary_main(),
};

static SLICES: Profile = Profile {
    name: "stablehlo-slices",
    about: "StableHLO with runs of slices that are concatenated, and reshaped broadcasts",
    focus: chains::SLICES,
    ..STABLEHLO
};

static PRODUCTS: Profile = Profile {
    name: "stablehlo-broadcasts",
    about: "StableHLO with products of constants and broadcast constants",
    focus: chains::PRODUCTS,
    ..STABLEHLO
};

static CONSTANTS: Profile = Profile {
    name: "stablehlo-constants",
    about: "StableHLO with no arguments, so that every op can be folded",
    build: |g| {
        g.main(&[], |g| {
            g.statements(usize::MAX);
            g.function_results()
        });
    },
    ..STABLEHLO
};

pub(super) fn register(catalog: &mut Catalog) {
    catalog.add_family(
        &[
            "canonicalize",
            "cse",
            "stablehlo-legalize-to-hlo",
            "stablehlo-aggressive-folder",
            "stablehlo-aggressive-simplification",
            "stablehlo-target-independent-optimization",
            "iree-stablehlo-canonicalize",
            "iree-stablehlo-to-stablehlo-preprocessing",
            "iree-stablehlo-preprocessing-dot-general-to-dot",
        ],
        &STABLEHLO,
    );
    catalog.add_family(
        &["canonicalize", "stablehlo-aggressive-folder", "iree-stablehlo-canonicalize"],
        &CONSTANTS,
    );
    catalog.add_family(&["mhlo-optimize"], &SLICES);
    catalog.add_family(&["constant-fold-broadcast-pass"], &PRODUCTS);
}
