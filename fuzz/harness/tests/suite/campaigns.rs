//! Campaigns on our own passes: verdicts, determinism and what is left on disk.

use std::process::Stdio;

use passfuzz::engine::prelude::*;
use passfuzz::{Campaign, Finding, Source, Subject, Toolkit};
use serde_json::Value;

use crate::support::{FAULTY, Ran, command, files, folder_with, passfuzz, wait_until};

/// What must not depend on how the work was shared out.
fn essence(summary: &Value) -> Vec<Value> {
    let causes = summary["findings"].as_array().unwrap().iter();
    let causes = causes
        .flat_map(|cause| ["kind", "blame", "count", "reproducer"].map(|key| cause[key].clone()));
    ["programs", "compared", "changed", "rewrites"]
        .map(|key| summary[key].clone())
        .into_iter()
        .chain(causes)
        .collect()
}

#[test]
fn all_passes_run_clean_and_nearly_every_program_is_compared() {
    let summary = passfuzz(folder_with(&[]), "fuzz --runs 3000 --json").exits(0).json();
    assert_eq!(summary["programs"], 3000);
    assert!(summary["compared"].as_u64() > Some(2700), "{summary:#}");
}

#[test]
fn a_guard_that_is_off_gives_one_finding_that_names_the_rewrite() {
    let folder = folder_with(&[]);
    let summary = passfuzz(&folder, &format!("fuzz {FAULTY} --runs 1500 --json")).exits(1).json();
    let [cause] = &summary["findings"].as_array().unwrap()[..] else { panic!("{summary:#}") };
    assert_eq!(cause["blame"], "licm.hoist");
    assert!(cause["count"].as_u64() > Some(1) && cause["ops"].as_u64() <= Some(10), "{cause:#}");
    passfuzz(&folder, "replay passfuzz-out --disable-guard licm.may-trap").exits(1);
    passfuzz(&folder, "replay passfuzz-out").exits(0);
    passfuzz(&folder, &format!("fuzz {FAULTY} --runs 1500 --known passfuzz-out --out again"))
        .exits(0);
}

#[test]
fn jobs_and_shards_do_not_change_what_is_found() {
    let folder = folder_with(&[]);
    let run = |flags: &str| {
        passfuzz(&folder, &format!("fuzz {FAULTY} --runs 1000 --seed 7 --json {flags}")).json()
    };
    let whole = essence(&run("--jobs 1 --out one"));
    assert_eq!(essence(&run("--jobs 3 --out three")), whole);
    for shard in 1..=2 {
        run(&format!("--shard {shard}/3 --out shards"));
    }
    assert!(passfuzz(&folder, "report shards").stderr.contains("shard 3/3 of"));
    run("--shard 3/3 --out shards");
    assert_eq!(essence(&passfuzz(&folder, "report shards --json").exits(1).json()), whole);
    run("--shard 3/3 --out shards");
    let again = passfuzz(&folder, "report shards --json --known one").exits(3);
    assert!(again.stderr.contains("is repeated"));
    assert_eq!(essence(&again.json()), whole);
}

#[test]
fn a_subject_that_changes_nothing_is_inconclusive() {
    let ran = passfuzz(folder_with(&[]), "fuzz --pipeline '' --runs 50").exits(3);
    assert!(ran.stdout.contains("changed no program"));
}

#[test]
fn a_finding_that_was_shown_survives_a_kill() {
    let folder = folder_with(&[("passfuzz-out/older.txt", "kept")]);
    let shown = folder.path().join("shown.txt");
    let mut campaign = command(&folder, &format!("fuzz {FAULTY} --time 10m"));
    let mut child = campaign
        .stdout(std::fs::File::create(&shown).unwrap())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| std::fs::read_to_string(&shown).unwrap().contains("licm.hoist"));
    child.kill().unwrap();
    child.wait().unwrap();
    passfuzz(&folder, "replay passfuzz-out --disable-guard licm.may-trap").exits(1);
    assert!(passfuzz(&folder, "report passfuzz-out").stderr.contains("did not finish"));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("passfuzz-out/older.txt")).unwrap(),
        "kept"
    );
}

#[test]
fn two_campaigns_share_a_folder() {
    let folder = folder_with(&[]);
    let start = |seed| {
        command(&folder, &format!("fuzz {FAULTY} --runs 1000 --seed {seed}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in [start(1), start(2)] {
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
    assert_eq!(files(&folder, "json").len(), 2);
    for path in files(&folder, "mlir") {
        assert!(Finding::parse(&Source::read(&path).unwrap()).unwrap().is_some());
    }
    assert_eq!(passfuzz(&folder, "report passfuzz-out --json").json()["programs"], 2000);
}

#[test]
fn an_output_folder_that_takes_no_files_is_an_error_at_once() {
    let ran = passfuzz(folder_with(&[("file", "")]), "fuzz --time 10m --out file/out").exits(2);
    assert!(ran.stderr.contains("cannot create file/out"));
}

#[test]
fn a_finding_that_cannot_be_stored_is_still_shown() {
    struct Saboteur(std::path::PathBuf, Vec<String>);
    impl passfuzz::Listener for Saboteur {
        fn finding(&mut self, finding: &Finding, cause: &passfuzz::Cause) {
            self.1.push(format!("{} {}", finding.kind, cause.file.is_some()));
            _ = std::fs::remove_dir_all(&self.0);
        }
    }
    let (toolkit, folder) = (toolkit_with_panicking_pass(), folder_with(&[]));
    let subject = Subject::pipeline(&toolkit, "panic-on-select").unwrap();
    let campaign = Campaign {
        runs: Some(100),
        out: Some(folder.path().into()),
        ..Campaign::new(&toolkit, Some(subject))
    };
    let mut listener = Saboteur(folder.path().into(), Vec::new());
    assert!(campaign.run(&mut listener).unwrap_err().to_string().contains("cannot write"));
    assert_eq!(listener.1, ["crash true"]);
}

#[test]
fn a_finding_that_the_disk_has_no_room_for_is_printed_whole() {
    // The first summary fits in one block of 512 bytes, and a finding does not.
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" fuzz {FAULTY} --runs 1000");
    let (folder, mut shell) = (folder_with(&[]), std::process::Command::new("sh"));
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_passfuzz")]).env("POSIXLY_CORRECT", "1");
    let ran = Ran::of(shell.current_dir(&folder)).exits(2);
    assert!(
        ran.stderr.contains("cannot write to passfuzz-out") && files(&folder, "mlir").is_empty()
    );
    let (_, finding) = ran.stdout.split_once("Save it from here:\n").unwrap();
    passfuzz(folder_with(&[("a.mlir", finding)]), "replay a.mlir --disable-guard licm.may-trap")
        .exits(1);
}

fn toolkit_with_panicking_pass() -> Toolkit {
    static PASS: Pass = Pass::new("panic-on-select", "", |rewriter, _, _| {
        assert!(rewriter.all_ops().all(|op| rewriter.name(op) != "arith.select"), "no selects");
        Ok(())
    });
    let mut toolkit = Toolkit::builtin();
    toolkit.registry.add_pass(&PASS);
    toolkit
}

#[test]
fn a_panic_in_a_pass_is_one_reduced_finding_and_the_campaign_goes_on() {
    let toolkit = toolkit_with_panicking_pass();
    let subject = Subject::pipeline(&toolkit, "cse,panic-on-select").unwrap();
    let summary = Campaign { runs: Some(200), ..Campaign::new(&toolkit, Some(subject)) }
        .run(&mut ())
        .unwrap();
    let [cause] = &summary.findings[..] else { panic!("{summary:#?}") };
    assert_eq!((&*cause.kind, cause.ops, summary.programs), ("crash", 3, 200));
    assert!(cause.count > 10 && cause.reproducer.contains("// pipeline: panic-on-select\n"));
}
