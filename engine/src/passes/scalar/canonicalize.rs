//! Applies every dialect's folders and canonicalization patterns.

use crate::prelude::*;
use crate::rewrite::Greedy;

pub(super) static PASS: Pass = Pass {
    options: &[PassOption {
        name: "region-simplify",
        default: "normal",
        choices: &["disabled", "normal"],
    }],
    groups: &["dce", "greedy", "splice"],
    uses_registered_rewrites: true,
    is_local: true,
    ..Pass::new("canonicalize", "folds constants, simplifies ops and erases dead code", run)
};

fn run(rewriter: &mut Rewriter, scope: Op, options: &PassOptions) -> PassResult {
    let simplifies_regions = options.get("region-simplify") != "disabled";
    Greedy { simplifies_regions, ..Greedy::CANONICALIZE }.run(rewriter, scope)
}
