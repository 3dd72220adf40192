//! StableHLO and its passes.

use std::path::Path;

use passfuzz_engine::text;

use crate::support::{Ran, passfuzz};

/// Words by which a test of StableHLO's own suite needs something that is not supported.
const UNSUPPORTED: [&str; 22] = [
    "complex",
    "f4E",
    "f6E",
    "f8E",
    "!quant.",
    "uniform_",
    "chlo.",
    "interpreter.",
    "expect_serialized_eq",
    "stablehlo.fft",
    "triangular_solve",
    "cholesky",
    "stablehlo.rng",
    "infeed",
    "outfeed",
    "_id ",
    "dynamic_broadcast_in_dim",
    "dynamic_conv",
    "dynamic_gather",
    "dynamic_iota",
    "dynamic_pad",
    "dynamic_reshape",
];

enum Outcome {
    Passed,
    RefusedByName,
    NothingToRun,
    Failed,
}

fn outcome(test: &str, ran: &Ran) -> Outcome {
    // The lines after the first quote the test, and would name anything in it.
    let message = ran.stderr.lines().find(|line| line.contains("error")).unwrap_or_default();
    let is_named = |word: &&str| test.contains(word) && message.contains(word.trim_end());
    match ran.code {
        0 => Outcome::Passed,
        2 | 3 if UNSUPPORTED.iter().any(is_named) => Outcome::RefusedByName,
        2 if !test.contains("check.")
            && (message.contains("no @main") || message.contains("argument")) =>
        {
            Outcome::NothingToRun
        }
        _ => Outcome::Failed,
    }
}

/// Runs the folder that `PASSFUZZ_STABLEHLO_SUITE` names, such as `stablehlo/tests/interpret`.
#[test]
fn the_stablehlo_suite_passes_or_is_refused_by_name() {
    let Some(suite) = std::env::var_os("PASSFUZZ_STABLEHLO_SUITE") else {
        return eprintln!("skipped: PASSFUZZ_STABLEHLO_SUITE is not set");
    };
    let (scratch, mut counts) = (tempfile::tempdir().unwrap(), [0; 4]);
    let files = std::fs::read_dir(Path::new(&suite)).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "mlir")) {
        let source = std::fs::read_to_string(&file).unwrap();
        for (index, part) in text::split(&source).into_iter().enumerate() {
            std::fs::write(scratch.path().join("test.mlir"), &source[part.clone()]).unwrap();
            let ran = passfuzz(&scratch, "run test.mlir");
            let outcome = outcome(&source[part], &ran);
            if matches!(outcome, Outcome::Failed) {
                eprintln!("{}, part {}:\n{}", file.display(), index + 1, ran.stderr);
            }
            counts[outcome as usize] += 1;
        }
    }
    let [passed, refused, empty, failed] = counts;
    eprintln!(
        "{passed} passed, {refused} refused by name, {empty} with nothing to run, {failed} failed"
    );
    assert!(passed > 0 && failed == 0);
}

#[test]
fn each_pass_changes_its_programs_and_keeps_their_meaning() {
    let scratch = tempfile::tempdir().unwrap();
    for subject in [
        "--pipeline mhlo-optimize",
        "--pipeline constant-fold-broadcast-pass",
        "--pipeline canonicalize --profile stablehlo",
        "--pipeline stablehlo-legalize-to-hlo,canonicalize,cse --profile stablehlo",
    ] {
        let summary =
            passfuzz(&scratch, &format!("fuzz {subject} --runs 300 --seed 1 --jobs 1 --json"))
                .exits(0)
                .json();
        assert!(
            summary["changed"].as_u64() > Some(150) && summary["compared"].as_u64() > Some(270),
            "{subject}: {summary}"
        );
    }
}
