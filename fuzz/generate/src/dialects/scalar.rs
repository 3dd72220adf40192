//! The `scalar` profile, and its families.

use super::{affine, arith, casts, cf, chains, func, index, scf};
use crate::prelude::*;

pub static SCALAR: Profile = Profile {
    name: "scalar",
    about: "integers and floats, structured and unstructured control flow, calls",
    productions: &[
        arith::INTEGER,
        arith::FLOAT,
        casts::PRODUCTIONS,
        chains::PRODUCTIONS,
        index::PRODUCTIONS,
        affine::PRODUCTIONS,
        scf::BRANCHES,
        scf::LOOPS,
        cf::PRODUCTIONS,
        func::PRODUCTIONS,
    ],
    focus: &[],
    random_type,
    leaf: arith::leaf,
    build: |g| g.ordinary_main(),
};

static ALGEBRA: Profile = Profile {
    name: "algebra",
    about: "straight-line scalar programs that are rich in chains of related ops",
    productions: &[
        arith::INTEGER,
        arith::FLOAT,
        casts::PRODUCTIONS,
        chains::PRODUCTIONS,
        index::PRODUCTIONS,
        affine::PRODUCTIONS,
    ],
    focus: chains::PRODUCTIONS,
    ..SCALAR
};

static LOOPS: Profile = Profile {
    name: "loops",
    about: "scalar programs that are rich in loops",
    focus: scf::LOOPS,
    ..SCALAR
};

static BRANCHES: Profile = Profile {
    name: "branches",
    about: "scalar programs that are rich in branches",
    focus: scf::BRANCHES,
    ..SCALAR
};

static CALLS: Profile = Profile {
    name: "calls",
    about: "scalar programs that are rich in calls",
    focus: func::PRODUCTIONS,
    ..SCALAR
};

static RANGES: Profile = Profile {
    name: "ranges",
    about: "scalar programs whose integers have narrow ranges and are often compared",
    focus: arith::RANGES,
    ..SCALAR
};

static STRAIGHT_RANGES: Profile = Profile {
    name: "straight-ranges",
    about: "straight-line integer programs with narrow ranges",
    productions: &[arith::INTEGER, casts::PRODUCTIONS, index::PRODUCTIONS, affine::PRODUCTIONS],
    ..RANGES
};

pub(super) fn register(catalog: &mut Catalog) {
    let on_loops = [
        "loop-invariant-code-motion",
        "convert-scf-to-cf",
        "scf-for-loop-peeling",
        "scf-for-loop-range-folding",
        "scf-for-loop-specialization",
        "scf-for-loop-canonicalization",
        "scf-for-to-while",
        "scf-for-loop-unroll",
        "scf-for-loop-flatten",
        "test-scf-uplift-while-to-for",
        "test-loop-unrolling",
        "affine-loop-coalescing",
        "licm",
    ];
    let on_branches =
        ["canonicalize", "convert-scf-to-cf", "sccp", "control-flow-sink", "remove-dead-values"];
    let on_calls =
        ["inline", "symbol-dce", "sccp", "remove-dead-values", "duplicate-function-elimination"];
    let on_ranges =
        ["int-range-optimizations", "arith-int-range-narrowing", "arith-unsigned-when-equivalent"];
    catalog.add_family(&["canonicalize", "cse"], &SCALAR);
    catalog.add_family(&["canonicalize"], &ALGEBRA);
    for (passes, family) in [
        (&on_loops[..], &LOOPS),
        (&on_branches, &BRANCHES),
        (&on_calls, &CALLS),
        (&on_ranges, &RANGES),
    ] {
        catalog.add_family(passes, family);
    }
    catalog.add_family(&["sccp"], &SCALAR);
    // Scalar programs have no reads, and no slots but those of `scf`.
    catalog.add_family(&["cse", "sccp"], &super::tf::TF);
    catalog.add_family(&on_ranges, &SCALAR);
    catalog.add_family(&on_ranges, &STRAIGHT_RANGES);
}

/// A signless integer type, of an odd width now and then.
pub fn random_int_type(choices: &mut Choices) -> Type {
    match choices.below(12) {
        0 => Type::int(choices.between(2, 7) as u32),
        1 => Type::int(choices.pick(&[9, 17, 24, 31, 33, 48, 63, 65, 100, 127, 128, 128])),
        _ => choices.pick(&[
            Type::I1,
            Type::I8,
            Type::I8,
            Type::I16,
            Type::I32,
            Type::I32,
            Type::I64,
            Type::I64,
        ]),
    }
}

pub fn random_float_type(choices: &mut Choices) -> Type {
    choices.pick(&[Type::F16, Type::BF16, Type::F32, Type::F32, Type::F64])
}

fn random_type(g: &mut Generator) -> Type {
    match g.choices.below(10) {
        0 | 1 => Type::INDEX,
        2 | 3 => random_float_type(&mut g.choices),
        _ => random_int_type(&mut g.choices),
    }
}
