//! `check` on modules with several functions: a clean verdict says which of them it is about.

use crate::support::{Ran, folder_with, passfuzz};

const PLAIN: &str =
    "func.func @plain(%a: i8) -> i8 { %0 = arith.andi %a, %a : i8\n return %0 : i8 }\n";
const UNKNOWN: &str =
    "func.func @unknown(%a: i8) -> i8 { %0 = \"my.a\"(%a) : (i8) -> i8\n return %0 : i8 }\n";

fn check(before: &str, after: &str) -> Ran {
    passfuzz(folder_with(&[("a.mlir", before), ("b.mlir", after)]), "check a.mlir b.mlir")
}

#[test]
fn a_change_that_is_only_where_nothing_was_compared_is_inconclusive() {
    let nested = format!("module @inner {{ {PLAIN} }}");
    for (old, new, reason) in [
        (UNKNOWN, UNKNOWN.replace("my.a", "my.b"), "@unknown: no semantics for my.a"),
        (&nested, nested.replace("andi", "addi"), "@inner: only top-level functions"),
        (&PLAIN.replace("@plain", "@gone"), String::new(), "@gone: the new program lacks"),
    ] {
        let ran = check(&format!("{PLAIN}{old}"), &format!("{PLAIN}{new}")).exits(3);
        assert!(ran.stdout.contains(reason), "{}", ran.stdout);
    }
}

#[test]
fn a_function_that_was_not_compared_is_named_beside_those_that_were() {
    let module = format!("{PLAIN}{UNKNOWN}");
    let folder = folder_with(&[("a.mlir", &module)]);
    for ran in [
        check(&module, &module.replace("andi", "ori")),
        check(&module, &module),
        passfuzz(&folder, "check a.mlir --pipeline canonicalize"),
        passfuzz(&folder, "check a.mlir --tool 'sed s/andi/ori/'"),
    ] {
        assert!(ran.exits(0).stdout.contains("1 skipped: @unknown: no semantics for my.a"));
    }
    passfuzz(&folder, "check a.mlir --tool 'sed s/my.a/my.b/'").exits(3);
}

#[test]
fn a_quick_function_does_not_hide_a_wrong_slow_one() {
    let module = format!(
        "{PLAIN} func.func @slow() -> index {{
          %one = arith.constant 1 : index
          %end = arith.constant 50000 : index
          %sum = scf.for %i = %one to %end step %one iter_args(%old = %one) -> index {{
            %new = arith.addi %old, %i : index
            scf.yield %new : index
          }}
          return %sum : index
        }}"
    );
    assert!(!check(&module, &module).exits(0).stdout.contains("skipped"));
    let ran = check(&module, &module.replace("addi", "subi")).exits(1);
    assert!(ran.stdout.contains("@slow()"));
}

#[test]
fn custom_syntax_is_read_through_the_tool() {
    // With or without its pass it prints the generic form, and the pass is wrong.
    let tool =
        r#"sed -e 's/my.id %a/"arith.andi"(%a, %a) : (i8, i8) -> i8/' ${1:+-e s/andi/addi/}"#;
    let tool = format!("case $1 in ''|--wrong) {tool};; *) exit 1;; esac");
    let program = "func.func @f(%a: i8) -> i8 { %0 = my.id %a\n return %0 : i8 }";
    let folder = folder_with(&[("tests/a.mlir", program), ("tool.sh", &tool)]);
    let subject = "--tool 'sh tool.sh --wrong'";
    passfuzz(&folder, &format!("check tests/a.mlir {subject}")).exits(1);
    passfuzz(&folder, &format!("replay tests/a.mlir {subject}")).exits(1);
    let reduced = passfuzz(&folder, &format!("reduce tests/a.mlir {subject}")).exits(0);
    assert!(reduced.stdout.contains("arith.andi"));
    passfuzz(&folder, "check tests/a.mlir --pipeline cse").exits(2);
}
