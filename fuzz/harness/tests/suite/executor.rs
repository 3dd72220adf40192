//! Dataflow graphs and their passes.

use std::path::PathBuf;

use arbitrary::Unstructured;
use passfuzz::Toolkit;
use passfuzz_engine::dialects::tf_executor::{ISLAND, split_operands};
use passfuzz_engine::ir::{Context, Ir};
use passfuzz_engine::text::{self, PrintOptions};
use passfuzz_generate::{Choices, Program, Settings, Vocabulary, Workspace, bytes_for};
use passfuzz_oracle::{Input, Mode, Oracle, StopKind};

use crate::support::{data, passfuzz};

const PROFILES: [&str; 6] =
    ["executor", "executor-islands", "executor-trivia", "executor-while", "executor-tpu", "tfg"];

/// Each example of a folder, with the pipeline on its first line and TensorFlow's output if it has any.
fn examples(folder: &str) -> Vec<(PathBuf, String, Option<PathBuf>)> {
    let entries = std::fs::read_dir(data("data/executor").join(folder)).unwrap();
    let example = |path: PathBuf| {
        let source = std::fs::read_to_string(&path).unwrap();
        let pipeline = source.lines().next()?.strip_prefix("// pipeline: ")?.to_owned();
        let output = Some(path.with_extension("tensorflow.mlir")).filter(|output| output.exists());
        Some((path, pipeline, output))
    };
    entries.filter_map(|entry| example(entry.unwrap().path())).collect()
}

fn programs(toolkit: &Toolkit, profile: &str, count: u64) -> Vec<Program> {
    let (profile, vocabulary) = (toolkit.profile(profile).unwrap(), &Vocabulary::default());
    let settings = Settings { semantics: &toolkit.semantics, profile, vocabulary, ops: 60 };
    let generate = |index| {
        let mut bytes = vec![0; bytes_for(settings.ops)];
        Choices::for_item(7, index).fill(&mut bytes);
        Workspace::default().generate(settings, Context::default(), &mut Unstructured::new(&bytes))
    };
    (0..count).map(generate).collect()
}

/// What a run shows under one schedule.
fn outcome(toolkit: &Toolkit, ir: &Ir, input: &Input, schedule: u64) -> Result<String, StopKind> {
    let mut oracle = Oracle::new(&toolkit.semantics, 1_000_000);
    oracle.schedule = schedule;
    let seen = oracle.run(ir, input, Mode::Possible).unwrap().map_err(|stop| stop.kind)?;
    Ok([seen.show_results(ir), seen.show_effects(ir)].concat().join("\n"))
}

#[test]
fn our_passes_rightly_change_every_example_and_pitfall() {
    let all = [examples("ordinary"), examples("pitfalls")].concat();
    assert_eq!(all.len(), 10);
    for (path, pipeline, _) in all {
        let ran = passfuzz(".", &format!("check {path:?} --pipeline '{pipeline}' --json")).exits(0);
        assert_eq!(ran.json()["changed"], 1, "{path:?}");
    }
}

#[test]
fn tensorflows_outputs_are_accepted_unless_they_are_wrong() {
    for (folder, code, count) in [("ordinary", 0, 6), ("pitfalls", 1, 3)] {
        let pairs =
            examples(folder).into_iter().filter_map(|(path, _, output)| Some((path, output?)));
        let check =
            |(before, after)| passfuzz(".", &format!("check {before:?} {after:?}")).exits(code);
        assert_eq!(pairs.map(check).count(), count);
    }
}

#[test]
fn each_pass_changes_a_third_of_its_family_and_breaks_none() {
    let folder = tempfile::tempdir().unwrap();
    for subject in [
        "tf-executor-island-coarsening",
        "tf-executor-tpu-v1-island-coarsening",
        "tf-executor-break-up-islands",
        "tf-executor-graph-pruning",
        "tf-executor-convert-control-to-data-outputs",
        "tfe-legalize-tfg",
        "topological-sort --profile tfg",
        "canonicalize --profile executor-trivia",
    ] {
        let ran =
            passfuzz(&folder, &format!("fuzz --runs 240 --jobs 1 --json --pipeline {subject}"));
        let summary = ran.exits(0).json();
        let [changed, compared] = ["changed", "compared"].map(|key| summary[key].as_u64().unwrap());
        assert!(changed >= 80 && compared >= 200, "{subject}: {summary}");
    }
}

#[test]
fn generated_graphs_read_back_in_both_forms() {
    let toolkit = Toolkit::builtin();
    for Program { ir, .. } in PROFILES.into_iter().flat_map(|name| programs(&toolkit, name, 40)) {
        for options in [PrintOptions::default(), PrintOptions::GENERIC] {
            let read = text::parse(&toolkit.registry, &ir.print(options)).unwrap();
            passfuzz_engine::verify(&read).unwrap();
            assert_eq!(read.to_string(), ir.to_string());
        }
    }
}

#[test]
fn generated_graphs_give_the_same_under_every_schedule() {
    let toolkit = Toolkit::builtin();
    for Program { ir, inputs } in PROFILES.into_iter().flat_map(|name| programs(&toolkit, name, 60))
    {
        let written = outcome(&toolkit, &ir, &inputs[0], 0);
        assert!(written.is_ok(), "{written:?}\n{ir}");
        for schedule in 1..4 {
            assert_eq!(outcome(&toolkit, &ir, &inputs[0], schedule), written, "{ir}");
        }
    }
}

/// The race check must say of one schedule what only all of them could show.
#[test]
fn a_graph_that_loses_control_edges_races_under_every_schedule_or_under_none() {
    let (toolkit, mut races) = (Toolkit::builtin(), 0);
    for Program { ir, inputs } in programs(&toolkit, "executor", 60) {
        let waits = |&op: &_| ir.is(op, &ISLAND) && !split_operands(&ir, op).1.is_empty();
        for island in ir.all_ops().filter(waits) {
            let mut broken = ir.clone();
            broken.set_operands(island, &[]);
            let all = [0, 1, 2, 3].map(|schedule| outcome(&toolkit, &broken, &inputs[0], schedule));
            // An error, such as reading a variable that is not set, may come before the race.
            if all.iter().any(Result::is_ok) {
                assert!(all.iter().all(|other| *other == all[0]), "{all:?}\n{broken}");
            }
            races += usize::from(all[0] == Err(StopKind::Race));
        }
    }
    assert!(races >= 30, "{races}");
}
