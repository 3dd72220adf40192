//! The `tf` profile and its families, and the pieces that other profiles of TensorFlow programs use.
//!
//! | To add | Use |
//! |---|---|
//! | one op without effects, and its constants | [`value_op`], or the lists in [`VALUE_OPS`] |
//! | a variable, an access to one, an unknown effect | [`new_variable`], [`access`], [`unknown_effect`] |
//! | branches, calls and loops | [`BRANCHES`], [`CALLS`], [`LOOPS`], or [`branch_on`] |
//! | an operand | [`data`], [`predicate`], [`leaf`] |
//!
//! No callee gets the same variable twice, and `is_stateless` is never a lie.

mod arrays;
mod control;
mod loops;
mod math;
mod network;
mod shaping;
mod state;
mod values;

pub use arrays::ARRAYS;
pub use control::{BRANCHES, CALLS, branch_on, has_effects, predicate, rewinding};
pub use loops::{LITE, LOOPS};
pub use math::MATH;
pub use network::NETWORK;
pub use shaping::SHAPING;
pub use state::{EFFECTS, access, is_variable, new_variable, unknown_effect, variable};
pub use values::{data, inferred, ints, is_data, leaf, main_types, random_type, results};

use crate::prelude::*;

/// The statements that have no effects and no regions.
pub const VALUE_OPS: [&[Production]; 3] = [MATH, SHAPING, NETWORK];

pub static TF: Profile = Profile {
    name: "tf",
    about: "TensorFlow functions: tensors, variables, calls, functional and region control flow",
    productions: &[MATH, SHAPING, NETWORK, EFFECTS, BRANCHES, CALLS, LOOPS, arrays::RARE],
    focus: &[],
    random_type,
    leaf,
    build: |g| {
        let types = main_types(g);
        g.main(&types, |g| {
            g.statements(usize::MAX);
            results(g)
        });
    },
};

static FUNCTIONAL: Profile = Profile {
    name: "tf-functional",
    about: "TensorFlow functions that are rich in If, Case and While",
    focus: control::FUNCTIONAL,
    ..TF
};

static REGIONS: Profile = Profile {
    name: "tf-regions",
    about: "TensorFlow functions that are rich in region control flow",
    focus: control::REGIONS,
    ..TF
};

static TENSOR_ARRAYS: Profile = Profile {
    name: "tf-arrays",
    about: "TensorFlow functions that pass TensorArrays through control flow",
    focus: ARRAYS,
    ..TF
};

static TFL: Profile = Profile {
    name: "tfl",
    about: "TensorFlow Lite loops among TensorFlow ops",
    productions: &[MATH, SHAPING, EFFECTS, BRANCHES, math::LITE],
    focus: LITE,
    ..TF
};

pub(super) fn register(catalog: &mut Catalog) {
    catalog.add_profile(&TF);
    let on_functions = [
        "tf-functional-control-flow-to-cfg",
        "tf-functional-control-flow-to-regions",
        "tfl-legalize-tf-while",
    ];
    catalog.add_family(&on_functions, &FUNCTIONAL);
    catalog.add_family(&["tf-region-control-flow-to-functional", "canonicalize"], &REGIONS);
    catalog.add_family(&["tf-tensor-array-ops-decomposition"], &TENSOR_ARRAYS);
    catalog.add_family(&["tfl-reduce-while", "canonicalize"], &TFL);
}

/// Adds one op that has no effects, with the constants that it needs, and gives its first result.
pub fn value_op(g: &mut Generator) -> Option<Value> {
    (0..8).find_map(|_| {
        let list = g.choices.pick(&[MATH, MATH, MATH, SHAPING]);
        let production = g.choices.pick(list);
        (production.emit)(g, production.op)?;
        g.ir.results(g.ir.last_op(g.block)?).get(0)
    })
}
