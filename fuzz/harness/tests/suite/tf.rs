//! The passes on TensorFlow's control flow and TensorArrays, and the oracle on TensorFlow's own.

use passfuzz_engine::pipeline::Pipeline;
use passfuzz_engine::rewrite::{Coverage, Rewriter, Unobserved};
use passfuzz_engine::{Registry, text};

use crate::support::{data, passfuzz};

const TO_CFG: &str = "tf-functional-control-flow-to-cfg";
const DECOMPOSE: &str = "tf-tensor-array-ops-decomposition";

/// Each example, the pass for it, and arguments on which its loops end.
const EXAMPLES: [(&str, &str, &str); 7] = [
    ("canonicalize-while-region", "canonicalize", "--arg 1 --arg 3 --arg 9"),
    ("direct-canonicalize-tfl-while", "canonicalize", "--arg 1 --arg 9"),
    ("direct-tfl-reduce-while", "tfl-reduce-while", "--arg 4 --arg 3"),
    (TO_CFG, TO_CFG, "--arg true --arg 5"),
    (DECOMPOSE, DECOMPOSE, "--arg [1.5,2.0] --arg 2"),
    ("tensor-array-loop-result", DECOMPOSE, "--arg 2 --arg 1.5"),
    ("tensor-array-plain-loop", DECOMPOSE, "--arg 2 --arg 1.5"),
];

fn dense(arguments: &str) -> String {
    let wrap =
        |word: &str| if word == "--arg" { word.to_owned() } else { format!("dense<{word}>") };
    arguments.split(' ').map(wrap).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_pass_changes_its_example_and_keeps_its_meaning() {
    for (example, pass, arguments) in EXAMPLES {
        let line =
            format!("check examples/{example}.mlir --pipeline {pass} --json {}", dense(arguments));
        let summary = passfuzz(data("data/tf"), &line).exits(0).json();
        assert_eq!(
            (&summary["changed"], &summary["compared"]),
            (&1.into(), &1.into()),
            "{example}"
        );
    }
}

#[test]
fn tensorflows_ordinary_outputs_are_accepted() {
    for (example, _, arguments) in &EXAMPLES[..5] {
        let name = example.trim_start_matches("direct-");
        let line = format!("check examples/{name}.mlir outputs/{name}.mlir {}", dense(arguments));
        passfuzz(data("data/tf"), &line).exits(0);
    }
}

#[test]
fn tensorflows_lost_loop_result_is_flagged_without_help() {
    let line =
        "check examples/tensor-array-loop-result.mlir outputs/tensor-array-loop-result.mlir --json";
    let summary = passfuzz(data("data/tf"), line).exits(1).json();
    assert_eq!(summary["findings"][0]["kind"], "wrong-result");
}

#[test]
fn each_pass_changes_many_programs_of_its_family_and_breaks_none() {
    let folder = tempfile::tempdir().unwrap();
    for subject in [
        TO_CFG,
        DECOMPOSE,
        "tfl-reduce-while",
        "tf-functional-control-flow-to-regions",
        "tf-region-control-flow-to-functional",
        "tf-functional-control-flow-to-regions,tf-region-control-flow-to-functional --profile tf",
        "canonicalize --profile tf-regions",
        "canonicalize --profile tfl",
    ] {
        let line = format!("fuzz --pipeline {subject} --runs 150 --seed 1 --jobs 1 --json");
        let summary = passfuzz(&folder, &line).exits(0).json();
        assert!(summary["changed"].as_u64().unwrap() >= 45, "{subject}: {summary}");
    }
}

#[test]
fn a_refused_decomposition_changes_nothing() {
    let (registry, coverage) = (Registry::builtin(), Coverage::default());
    let pipeline = Pipeline::parse(&registry, DECOMPOSE).unwrap();
    let source = std::fs::read_to_string(data("lit/tf/tensor-array-refusals.mlir")).unwrap();
    for part in text::split(&source) {
        let original = text::parse(&registry, &source[part]).unwrap();
        let mut ir = original.clone();
        pipeline
            .run(&mut Rewriter::new(&mut ir, &registry, &coverage, &mut Unobserved))
            .unwrap_err();
        assert_eq!(ir.revision(), original.revision());
    }
}
