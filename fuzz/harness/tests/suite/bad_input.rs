//! Files as people save them give the same results, and bad ones a located error, quickly.

use std::process::{Command, Stdio};

use crate::support::{FAULTY, Ran, command, files, folder_with, passfuzz};

const PROGRAM: &str = "// Grüße\nfunc.func @\"größe\"() -> i8 {\n  %0 = arith.constant -3 : i8\n  return %0 : i8\n}\n";

/// Runs a command on `text` with at most 2 GB of address space and 20 s of processor time.
fn capped(subcommand: &str, text: &str) -> Ran {
    let folder = folder_with(&[("a.mlir", text)]);
    let script = format!("ulimit -v 2000000; ulimit -t 20; exec \"$0\" {subcommand} a.mlir");
    Ran::of(
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_passfuzz")])
            .current_dir(&folder),
    )
}

fn as_people_save_it(text: &str) -> [String; 4] {
    [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
        text.replace("  ", "\t"),
    ]
}

#[test]
fn how_a_program_was_saved_makes_no_difference() {
    for text in as_people_save_it(PROGRAM) {
        assert_eq!(
            passfuzz(folder_with(&[("表 1.mlir", &text)]), "run '表 1.mlir'").exits(0).stdout,
            "-3 : i8\n"
        );
    }
}

#[test]
fn how_a_finding_was_saved_makes_no_difference() {
    let folder = folder_with(&[]);
    passfuzz(&folder, &format!("fuzz {FAULTY} --runs 1000")).exits(1);
    let finding = std::fs::read_to_string(&files(&folder, "mlir")[0]).unwrap();
    for text in as_people_save_it(&finding) {
        passfuzz(folder_with(&[("a.mlir", &text)]), "replay a.mlir --disable-guard licm.may-trap")
            .exits(1);
    }
    let newer = passfuzz(
        folder_with(&[("a.mlir", &finding.replace("format 1", "format 2"))]),
        "replay a.mlir",
    );
    assert!(newer.exits(2).stderr.contains("upgrade"));
}

#[test]
fn an_error_has_its_file_line_column_and_a_snippet() {
    let ran = passfuzz(
        folder_with(&[("a.mlir", &PROGRAM.replace("return %0", "return %1"))]),
        "run a.mlir",
    )
    .exits(2);
    assert!(
        ran.stderr.starts_with("a.mlir:4:10: error: %1 is not defined here\n"),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("4 |   return %1 : i8"), "{}", ran.stderr);
}

#[test]
fn bytecode_and_other_encodings_are_named() {
    let folder = folder_with(&[]);
    for (bytes, advice) in [
        (&b"ML\xEFR\x0D"[..], "mlir-opt --mlir-print-op-generic"),
        (b"\xFF\xFEm\0", "save the file as UTF-8"),
    ] {
        std::fs::write(folder.path().join("a.mlir"), bytes).unwrap();
        assert!(passfuzz(&folder, "run a.mlir").exits(2).stderr.contains(advice));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str| open.repeat(100_000);
    let chain =
        (1..100_000).map(|index| format!("#a{index} = [#a{}]\n", index - 1)).collect::<String>();
    let texts = [
        deep("module {"),
        deep("\"a.b\"() ({"),
        format!("!t = {}", deep("tuple<")),
        format!("#a = {}", deep("[")),
        format!("#a = {}", deep("{a = ")),
        format!("#a = affine_map<(d0) -> ({}", deep("(")),
        format!("#a = affine_map<(d0) -> ({}", deep("d0 + ")),
        format!("!t = tensor<{}", deep("1x")),
        format!("#a0 = 1\n{chain}"),
    ];
    for text in texts {
        let ran = capped("run", &text).exits(2);
        assert!(
            ran.stderr.contains("nesting is deeper than the limit") && ran.stderr.len() < 1000,
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn aliases_that_double_are_refused() {
    let doubling: String =
        (1..64).map(|index| format!("#a{index} = [#a{0}, #a{0}]\n", index - 1)).collect();
    assert!(
        capped("opt", &format!("#a0 = 1\n{doubling}module attributes {{a.b = #a63}} {{}}"))
            .exits(1)
            .stderr
            .contains("limit")
    );
}

#[test]
fn a_huge_splat_is_printed_but_not_run() {
    let ty = "tensor<1000000x1000000xf32>";
    let text = format!(
        "func.func @main() -> {ty} {{ %0 = arith.constant dense<0.0> : {ty}\n return %0 : {ty} }}"
    );
    assert!(capped("opt --canonicalize", &text).exits(0).stdout.contains("dense<0.000000e+00>"));
    capped("run", &text).exits(3);
}

#[test]
fn endless_recursion_is_refused() {
    let ran = capped("run", "func.func @main() { func.call @main() : () -> ()\n return }").exits(3);
    assert!(ran.stderr.contains("nest deeper than"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let mut child = command(".", "gen --count 100000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_full_disk_is_an_error() {
    let ran = passfuzz(folder_with(&[("a.mlir", PROGRAM)]), "opt a.mlir -o /dev/full").exits(1);
    assert!(ran.stderr.contains("cannot write /dev/full"));
}

#[test]
fn mistyped_names_get_a_suggestion() {
    for (line, hint) in [
        ("fuzz --pipeline canonicalise", "canonicalize"),
        ("fuzz --profile scaler", "scalar"),
        ("fuzz --disable-guard licm.may-trip", "licm.may-trap"),
    ] {
        assert!(
            passfuzz(folder_with(&[]), line)
                .exits(2)
                .stderr
                .contains(&format!("did you mean '{hint}'"))
        );
    }
}
