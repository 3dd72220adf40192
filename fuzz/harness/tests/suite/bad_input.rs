//! Files as people save them give the same results, and bad ones a located error.

use crate::support::{FAULTY, files, folder_with, passfuzz};

const PROGRAM: &str = "// Grüße\nfunc.func @\"größe\"() -> i8 {\n  %0 = arith.constant -3 : i8\n  return %0 : i8\n}\n";

fn as_people_save_it(text: &str) -> [String; 5] {
    [
        text.replace('\n', "\r"),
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
        (b"\xFF\xFEm\0", "is UTF-16 text"),
        (b"\xFE\xFF\0m", "is UTF-16 text"),
        (b"m\0o\0", "is UTF-16 text"),
        (b"\n// gr\xFC", "a.mlir:2: this is not UTF-8"),
    ] {
        std::fs::write(folder.path().join("a.mlir"), bytes).unwrap();
        assert!(passfuzz(&folder, "run a.mlir").exits(2).stderr.contains(advice));
    }
}

#[test]
fn json_that_is_no_summary_of_a_campaign_is_refused() {
    for text in ["", "{}", "[1,", r#"{"format": 1}"#] {
        let ran = passfuzz(folder_with(&[("campaign-1.json", text)]), "report .").exits(2);
        assert!(ran.stderr.contains("campaign-1.json is no campaign summary"), "{}", ran.stderr);
    }
}
