//! Known wrong rewrites of mlir-opt must be flagged, and right ones that look wrong must not.

use std::path::PathBuf;

use crate::support::{data, passfuzz};

/// The folders under `tests/cases/GROUP` that have a file of this name.
fn cases_with(group: &str, file: &str) -> Vec<PathBuf> {
    let folders =
        std::fs::read_dir(data("cases").join(group)).unwrap().map(|entry| entry.unwrap().path());
    folders.filter(|folder| folder.join(file).exists()).collect()
}

#[test]
fn wrong_rewrites_are_found_without_being_given_an_input() {
    let cases = cases_with("wrong", "after.mlir");
    assert_eq!(cases.len(), 18);
    for case in cases {
        let case_json = std::fs::read_to_string(case.join("case.json")).unwrap();
        let ran = passfuzz(&case, "check before.mlir after.mlir --json");
        assert_eq!(ran.code, 1, "{case:?}: {ran:?}");
        assert_eq!(
            ran.json()["findings"][0]["kind"] == "invalid-ir",
            case_json.contains("invalid-ir"),
            "{case:?}"
        );
    }
}

#[test]
fn fixed_rewrites_are_compared_and_clean() {
    let cases = cases_with("wrong", "fixed.mlir");
    assert_eq!(cases.len(), 13);
    for case in cases {
        passfuzz(&case, "check before.mlir fixed.mlir").exits(0);
    }
}

#[test]
fn legal_rewrites_raise_no_alarm() {
    let cases = cases_with("legal", "after.mlir");
    assert_eq!(cases.len(), 9);
    for case in cases {
        let ran = passfuzz(&case, "check before.mlir after.mlir");
        assert!(matches!(ran.code, 0 | 3), "{case:?}: {ran:?}");
    }
}
