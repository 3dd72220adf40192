//! `--tool`, with small scripts standing in for compilers that go wrong in every way.

use std::path::Path;

use crate::support::{Ran, command, folder_with, passfuzz, wait_until};

const PROGRAM: &str = "func.func @main(%a: i32, %b: i32) -> i32 {
  %0 = arith.maxsi %a, %b : i32
  return %0 : i32
}";

/// Our own `opt`, as a shell reads it.
fn opt() -> String {
    format!("'{}' opt", env!("CARGO_BIN_EXE_passfuzz"))
}

/// Runs a command with `sh tool.sh FLAGS` as its subject.
fn with_tool(script: &str, flags: &str, line: &str) -> (Ran, tempfile::TempDir) {
    let folder = folder_with(&[("tool.sh", script), ("a.mlir", PROGRAM)]);
    (passfuzz(&folder, &format!("{line} --tool 'sh tool.sh {flags}' --json")), folder)
}

fn check(script: &str) -> Ran {
    with_tool(script, "", "check a.mlir --timeout 1s").0
}

fn is_running(pid_file: &Path) -> bool {
    let stat = std::fs::read_to_string(format!(
        "/proc/{}/stat",
        std::fs::read_to_string(pid_file).unwrap().trim()
    ));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn a_hang_and_endless_output_are_findings() {
    for (script, actual) in [("sleep 600", "no answer in time"), ("yes", "endless output")] {
        let cause = &check(script).exits(1).json()["findings"][0];
        assert_eq!(cause["kind"], "hang");
        assert!(cause["blame"].as_str().unwrap().contains(actual));
    }
}

#[test]
fn a_crash_is_a_finding() {
    // By itself, behind a shell, and behind a Python script.
    for script in ["kill -SEGV $$", "exit 139", "exit 245"] {
        assert_eq!(check(script).exits(1).json()["findings"][0]["blame"], "sh: signal 11");
    }
}

#[test]
fn garbage_and_silence_prove_nothing() {
    assert!(check("echo '%% garbage'").exits(3).stderr.contains("cannot read the tool's output"));
    assert!(check("true").exits(3).stderr.contains("lacks the entry function"));
    assert!(
        check("sed 's/arith.maxsi.*/\"my.op\"() : () -> i32/'")
            .exits(3)
            .stderr
            .contains("no semantics for my.op")
    );
}

#[test]
fn a_leftover_child_is_ended_and_does_not_hold_us_up() {
    let (ran, folder) = with_tool("sleep 600 & echo $! > child; cat", "", "check a.mlir");
    ran.exits(0);
    wait_until(|| !is_running(&folder.path().join("child")));
}

#[test]
fn an_interrupt_ends_the_whole_process_group() {
    let folder =
        folder_with(&[("tool.sh", "sleep 600 & echo $! > started; mv started child; wait")]);
    let mut campaign = command(&folder, "fuzz --tool 'sh tool.sh' --timeout 10m").spawn().unwrap();
    wait_until(|| folder.path().join("child").exists());
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&campaign),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(campaign.wait().unwrap().code(), Some(130));
    wait_until(|| !is_running(&folder.path().join("child")));
}

#[test]
fn a_missing_tool_and_a_mistyped_flag_are_usage_errors() {
    assert!(
        passfuzz(folder_with(&[]), "fuzz --tool no-such-tool")
            .exits(2)
            .stderr
            .contains("cannot start no-such-tool")
    );
    assert!(with_tool("exit 7", "", "fuzz").0.exits(2).stderr.contains("exit status 7"));
    let (ran, _) = with_tool(&format!("{} \"$@\"", opt()), "--canonicalise", "fuzz");
    assert!(ran.exits(2).stderr.contains("did you mean 'canonicalize'"));
    assert!(
        passfuzz(folder_with(&[]), "fuzz --tensorflow cse --python false")
            .exits(2)
            .stderr
            .contains("pip install")
    );
}

#[test]
fn a_tool_that_changes_nothing_is_reported_as_such() {
    let (ran, _) = with_tool(&format!("{} \"$@\"", opt()), "", "fuzz --profile scalar --runs 300");
    assert!(ran.exits(3).stderr.contains("changed no program"));
}

#[test]
fn a_wrong_pass_is_blamed_once_and_its_file_runs_no_command() {
    let script = format!(
        "case \"$*\" in *--break*) sed s/arith.maxsi/arith.maxui/;; *) cat;; esac | {} $(echo \"$@\" | sed s/--break//)",
        opt()
    );
    let (ran, folder) =
        with_tool(&script, "--cse --break --symbol-dce", "fuzz --profile scalar --runs 1500");
    let summary = ran.exits(1).json();
    let [cause] = &summary["findings"].as_array().unwrap()[..] else { panic!("{summary:#}") };
    assert_eq!((&cause["blame"], &cause["ops"]), (&"break on arith.maxsi".into(), &3.into()));
    assert!(cause["count"].as_u64() > Some(10));
    assert!(passfuzz(&folder, "replay passfuzz-out").exits(3).stdout.contains("1 skipped"));
    passfuzz(&folder, "replay passfuzz-out --tool 'sh tool.sh --break'").exits(1);
    passfuzz(&folder, "replay passfuzz-out --tool 'sh tool.sh --cse'").exits(0);
}

#[test]
fn one_deadly_program_does_not_hide_its_neighbours() {
    let script = format!(
        "cat > $$; case \"$*\" in *--cse*) grep -q 'remf.*bf16' $$ && kill -ABRT $$;; esac; {} \"$@\" $$",
        opt()
    );
    let (ran, _) = with_tool(&script, "--cse", "fuzz --profile scalar --runs 400");
    let summary = ran.exits(1).json();
    assert_eq!(
        (&summary["findings"][0]["kind"], &summary["programs"]),
        (&"crash".into(), &400.into())
    );
    assert!(
        summary["findings"][0]["count"].as_u64() < Some(40)
            && summary["compared"].as_u64() > Some(380),
        "{summary:#}"
    );
}

#[test]
fn a_crash_or_hang_is_blamed_on_its_own_pass_and_a_crash_is_reduced() {
    let breaking = |how: &str, line: &str| {
        let script = format!(
            "cat > $$; case \"$*\" in *--cse*) grep -q 'maxsi.*i32' $$ && {how};; esac; {} \"$@\" $$",
            opt()
        );
        with_tool(&script, "--sccp --cse --symbol-dce", line).0.exits(1).json()["findings"][0]
            .take()
    };
    let crash = breaking("kill -ABRT $$", "fuzz --profile scalar --runs 100");
    assert_eq!(crash["blame"], "cse: signal 6");
    assert!(crash["ops"].as_u64() <= Some(6), "{crash:#}");
    assert_eq!(breaking("kill -ABRT $$", "check a.mlir")["blame"], "cse: signal 6");
    assert_eq!(
        breaking("sleep 600", "check a.mlir --timeout 2s")["blame"],
        "cse: no answer in time"
    );
}

#[test]
fn a_fault_that_two_passes_share_goes_to_the_first() {
    // The first pass goes wrong only where the other has nothing else to see.
    let script = "cat > $$; case \"$*\" in *--late*) ;; *--early*) grep -q addi $$ && exec cat $$;;
        *) exec cat $$;; esac; sed s/arith.maxsi/arith.minsi/ $$";
    let program = PROGRAM.replace("return %0", "%1 = arith.addi %0, %a : i32\n  return %1");
    let folder = folder_with(&[("tool.sh", script), ("a.mlir", &program)]);
    let ran = passfuzz(&folder, "reduce a.mlir --tool 'sh tool.sh --early --late'");
    assert!(ran.exits(0).stdout.contains("blame: early on arith.maxsi\n"));
}

#[test]
fn a_wrong_result_is_not_reduced_to_a_division_by_zero() {
    let folder = folder_with(&[("a.mlir", PROGRAM)]);
    let ran = passfuzz(&folder, "reduce a.mlir --arg 7 --arg 3 --tool 'sed s/maxsi/divui/'");
    assert!(ran.exits(0).stdout.contains("kind: wrong-result"));
}

#[test]
fn what_a_tool_does_not_read_is_left_out() {
    let (ran, _) = with_tool(
        &format!("sed s/arith.muli/arith.unknown/ | {} \"$@\"", opt()),
        "--cse",
        "fuzz --profile scalar --runs 300",
    );
    let summary = ran.exits(0).json();
    assert_eq!(
        (&summary["left_out"], &summary["refusals"]),
        (&serde_json::json!(["arith.muli"]), &serde_json::json!({}))
    );
}

#[test]
fn an_error_is_a_finding_only_if_it_is_the_verifiers() {
    let failing = |message: &str| {
        let script = format!(
            "cat > $$; case \"$*\" in *--pass*) grep -q maxsi $$ && echo \"<stdin>:2:3: error: {message}\" >&2 && exit 1;; esac; cat $$"
        );
        with_tool(&script, "--pass", "check a.mlir").0
    };
    assert!(
        failing("failed to legalize operation")
            .exits(3)
            .stderr
            .contains("refused: failed to legalize")
    );
    assert_eq!(
        failing("operand #0 does not dominate this use").exits(1).json()["findings"][0]["kind"],
        "dominance"
    );
    assert_eq!(
        check("sed 's/maxsi %arg0/maxsi %0/'").exits(1).json()["findings"][0]["kind"],
        "dominance"
    );
}
