//! The properties of the cargo-fuzz targets, on seeded bytes, and what must hold of all registries.

use std::collections::BTreeSet;

use passfuzz::engine::Registry;
use passfuzz::engine::rewrite::{Site, SiteKind};
use passfuzz::{Toolkit, targets};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{data, files, passfuzz};

fn for_seeded<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let holds = |value| {
        property(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, holds).unwrap();
}

#[test]
fn generated_programs_round_trip_and_keep_their_meaning() {
    for target in
        ["round_trip", "passes", "scalar", "executor", "tf", "device", "stablehlo", "quant"]
    {
        for_seeded(200, prop::collection::vec(any::<u8>(), 0..300), |bytes| {
            targets::run(Toolkit::builtin, target, &bytes)
        });
    }
}

#[test]
fn mutants_are_valid_and_keep_their_meaning() {
    let registry = Registry::builtin();
    let distinct = std::cell::RefCell::new(BTreeSet::new());
    for_seeded(30, prop::collection::vec(any::<u32>(), 15), |seeds| {
        let (mut data, mut size) = (vec![0; 1 << 15], 0);
        for seed in seeds {
            size = targets::mutate(Toolkit::builtin, &mut data, size, 1 << 15, seed);
            let text = str::from_utf8(&data[..size]).unwrap();
            passfuzz::engine::verify(&passfuzz::engine::text::parse(&registry, text).unwrap())
                .unwrap();
            targets::run(Toolkit::builtin, "ir", text.as_bytes());
            distinct.borrow_mut().insert(text.to_owned());
        }
    });
    assert!(distinct.borrow().len() > 300, "{}", distinct.borrow().len());
}

#[test]
fn damaged_files_never_make_a_reader_panic() {
    let texts: Vec<_> =
        files(data(""), "mlir").iter().map(|path| std::fs::read(path).unwrap()).collect();
    for_seeded(
        3000,
        (prop::sample::select(texts), any::<[prop::sample::Index; 2]>(), 0..12usize),
        |(mut text, [from, to], length)| {
            let (from, to) = (from.index(text.len()), to.index(text.len()));
            let piece = text[from..text.len().min(from + length)].to_vec();
            text.splice(to..text.len().min(to + length / 2), piece);
            targets::run(Toolkit::builtin, "parser", &text);
        },
    );
}

#[test]
fn every_op_has_semantics_and_a_way_to_be_generated() {
    /// Conversions that are left open have no meaning, and the `check` ops only serve StableHLO's tests.
    /// Three ops of StableHLO are newer than the tools that read its programs.
    const NOT_GENERATED: [&str; 9] = [
        "builtin.unrealized_conversion_cast",
        "stablehlo.exp2",
        "stablehlo.log2",
        "stablehlo.fma",
        "check.expect_eq",
        "check.expect_eq_const",
        "check.expect_almost_eq",
        "check.expect_almost_eq_const",
        "check.expect_close",
    ];
    let toolkit = Toolkit::builtin();
    let mut generated = String::new();
    for profile in toolkit.catalog.profiles() {
        generated +=
            &passfuzz(".", &format!("gen --profile {} --count 300 --ops 60", profile.name))
                .exits(0)
                .stdout;
    }
    let mut seen = BTreeSet::from(["builtin.module"]);
    for part in passfuzz::engine::text::split(&generated) {
        let ir = passfuzz::engine::text::parse(&toolkit.registry, &generated[part]).unwrap();
        seen.extend(ir.all_ops().map(|op| ir.def(op).name));
    }
    let names = |keep: &dyn Fn(&'static passfuzz::engine::define::OpDef) -> bool| {
        toolkit.registry.ops().filter(|&def| keep(def)).map(|def| def.name).collect::<Vec<_>>()
    };
    assert_eq!(names(&|def| !toolkit.semantics.covers(def)), [""; 0], "these have no semantics");
    assert_eq!(names(&|def| !seen.contains(def.name)), NOT_GENERATED, "these are never generated");
}

#[test]
fn every_step_and_guard_has_its_own_name_and_a_pass_that_reaches_it() {
    let registry = Registry::builtin();
    for sites in [SiteKind::Step, SiteKind::Guard].map(Site::all) {
        assert_eq!(sites.windows(2).find(|pair| pair[0].name == pair[1].name), None);
        assert_eq!(
            sites
                .iter()
                .find(|site| !registry.passes().iter().any(|pass| pass.reaches(&registry, site))),
            None
        );
    }
}
