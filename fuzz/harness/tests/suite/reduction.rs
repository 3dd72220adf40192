//! `reduce`, on our own passes, with a user's test, and on a cargo-fuzz artifact.

use passfuzz::generate::Choices;

use crate::support::{FAULTY, folder_with, passfuzz};

#[test]
fn a_large_program_shrinks_to_a_finding_that_replays() {
    let folder = folder_with(&[]);
    passfuzz(
        &folder,
        "gen --pipeline loop-invariant-code-motion --ops 1500 --count 12 --out programs",
    )
    .exits(0);
    let mut names = (0..12).map(|index| format!("programs/{index:06}.mlir"));
    let failing =
        names.find(|name| passfuzz(&folder, &format!("check {name} {FAULTY}")).code == 1).unwrap();
    let ran = passfuzz(&folder, &format!("reduce {failing} {FAULTY} -o small.mlir")).exits(0);
    let summary =
        passfuzz(&folder, "replay small.mlir --disable-guard licm.may-trap --json").exits(1).json();
    assert!(summary["findings"][0]["ops"].as_u64() <= Some(10), "{}", ran.stderr);
}

#[test]
fn a_users_test_reduces_unknown_ops() {
    let program = r#"func.func @f(%a: i32) -> i32 {
      %0 = "my.first"(%a) {big = [1, 2, 3]} : (i32) -> i32
      %1 = "my.region"(%0) ({
      ^bb0(%x: !my.type):
        %2 = "my.wanted"(%0, %x) {kept = 1, dropped = 2} : (i32, !my.type) -> i32
        "my.yield"(%2) : (i32) -> ()
      }) : (i32) -> i32
      %3 = arith.addi %1, %0 : i32
      return %3 : i32
    }"#;
    let folder = folder_with(&[("big.mlir", program)]);
    let reduced =
        passfuzz(&folder, "reduce big.mlir --test 'grep -q my.wanted.*kept'").exits(0).stdout;
    assert!(reduced.contains(r#""my.wanted"() {kept = 0 : i64} : () -> ()"#), "{reduced}");
    assert!(!reduced.contains("my.first") && !reduced.contains("arith"), "{reduced}");
    assert!(
        passfuzz(&folder, "reduce big.mlir --test false")
            .exits(2)
            .stderr
            .contains("nothing to reduce")
    );
}

#[test]
fn an_artifact_becomes_a_regression_file() {
    const GUARD: &str = "--disable-guard dce.no-effects";
    let artifact = "fuzz/artifacts/scalar/crash-0";
    let folder = folder_with(&[(artifact, "")]);
    let crashes = (0..500).any(|seed| {
        let mut bytes = [0; 200];
        Choices::new(seed).fill(&mut bytes);
        std::fs::write(folder.path().join(artifact), bytes).unwrap();
        passfuzz(&folder, &format!("replay {artifact} {GUARD}")).code == 1
    });
    assert!(crashes);
    assert!(
        passfuzz(&folder, &format!("gen --from-bytes {artifact} --target scalar"))
            .exits(0)
            .stdout
            .contains("func.func @main")
    );
    passfuzz(&folder, &format!("reduce {artifact} {GUARD} -o regression.mlir")).exits(0);
    passfuzz(&folder, &format!("replay regression.mlir {GUARD}")).exits(1);
    passfuzz(&folder, "replay regression.mlir").exits(0);
}
