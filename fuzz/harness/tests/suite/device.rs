//! The device passes under their own campaigns, and on input that they refuse.

use crate::support::passfuzz;

const PASSES: [&str; 6] = [
    "tf-merge-control-flow",
    "tf-tpu-cluster-formation",
    "tf-extract-head-tail-outside-compilation",
    "tf-embedding-program-key",
    "cluster-ops-by-policy",
    "xla-legalize-tf-communication",
];

#[test]
fn each_pass_changes_many_programs_of_its_family_and_breaks_none() {
    let folder = tempfile::tempdir().unwrap();
    for pass in PASSES {
        let line = format!("fuzz --pipeline {pass} --runs 300 --seed 1 --jobs 1 --json");
        let summary = passfuzz(&folder, &line).exits(0).json();
        assert!(summary["changed"].as_u64().unwrap() >= 90, "{pass}: {summary}");
    }
}

#[test]
fn a_refusal_leaves_the_module_as_it_was() {
    use passfuzz_engine::pipeline::Pipeline;
    use passfuzz_engine::rewrite::{Coverage, Rewriter, Unobserved};
    use passfuzz_engine::{Registry, text};

    let registry = Registry::builtin();
    for (file, pass) in [
        ("cluster-formation-errors", PASSES[1]),
        ("program-key-errors", PASSES[3]),
        ("communication-in-cond", PASSES[5]),
    ] {
        let source =
            std::fs::read_to_string(crate::support::data(&format!("lit/device/{file}.mlir")))
                .unwrap();
        for part in text::split(&source) {
            let mut ir = text::parse(&registry, &source[part]).unwrap();
            let (before, coverage) = (ir.to_string(), Coverage::default());
            let pipeline = Pipeline::parse(&registry, pass).unwrap();
            assert!(
                pipeline
                    .run(&mut Rewriter::new(&mut ir, &registry, &coverage, &mut Unobserved))
                    .is_err()
            );
            assert_eq!(ir.to_string(), before);
        }
    }
}
