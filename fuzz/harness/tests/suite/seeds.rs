//! `--seeds`: a folder of lit tests as people keep them.

use crate::support::{FAULTY, folder_with, passfuzz};

#[test]
fn seeds_are_checked_and_mutated_and_useless_ones_are_counted() {
    // As it stands the loop's invariant cannot trap; a mutant with a division shows the bug.
    let tests = "func.func @f(%n: index, %a: index) -> index {
        %0 = arith.constant 0 : index
        %1 = arith.constant 1 : index
        %r = scf.for %i = %0 to %n step %1 iter_args(%sum = %a) -> index {
          %p = arith.muli %a, %n : index
          %s = arith.addi %sum, %p : index
          scf.yield %s : index
        }
        return %r : index
      }
      // -----
      // expected-error @+1 {{wrong}}
      func.func @g() { return }
      // -----
      func.func @h() { my.op }";
    let folder = folder_with(&[("tests/a.mlir", tests)]);
    passfuzz(&folder, &format!("fuzz {FAULTY} --seeds tests --runs 1")).exits(0);
    let summary = passfuzz(&folder, &format!("fuzz {FAULTY} --seeds tests --runs 1500 --json"))
        .exits(1)
        .json();
    assert_eq!(
        summary["skipped"],
        serde_json::json!({
        "it expects an error": 1,
        "it does not parse: the op 'my.op' is unknown, and unknown ops are read only in generic form (--mlir-print-op-generic)": 1,
        })
    );
}

#[test]
fn each_function_is_a_seed_with_its_callees() {
    let tests = r#"func.func private @twice(%a: i8) -> i8 { %0 = arith.addi %a, %a : i8
        return %0 : i8 }
      func.func @calls(%a: i8) -> i8 { %0 = call @twice(%a) : (i8) -> i8
        return %0 : i8 }
      func.func @unknown(%a: i8) -> i8 { %0 = "my.op"(%a) : (i8) -> i8
        return %0 : i8 }
      // -----
    "#;
    let folder = folder_with(&[("tests/a.mlir", tests)]);
    let line = "fuzz --seeds tests --runs 1 --tool 'sed s/addi/subi/' --json";
    let summary = passfuzz(&folder, line).exits(1).json();
    assert_eq!(summary["skipped"], serde_json::json!({"no semantics for my.op": 1}));
}

#[test]
fn links_and_the_files_of_editors_do_not_stop_a_campaign() {
    let test = "func.func @f(%a: i8) -> i8 { %0 = arith.andi %a, %a : i8\n return %0 : i8 }";
    let folder = folder_with(&[("tests/a.mlir", test), ("tests/._a.mlir", "\0\x05")]);
    for (target, link) in [("nowhere", ".#a.mlir"), ("nowhere", "b.mlir"), (".", "again")] {
        std::os::unix::fs::symlink(target, folder.path().join("tests").join(link)).unwrap();
    }
    let line = "fuzz --seeds tests --runs 1 --pipeline canonicalize --json";
    let summary = passfuzz(&folder, line).exits(0).json();
    assert_eq!(summary["skipped"], serde_json::json!({"it cannot be read as UTF-8 text": 1}));
    assert!(passfuzz(&folder, "fuzz --seeds none").exits(2).stderr.contains("cannot read none"));
}
