//! `--semantics`: ops that get their meaning from a file.

use crate::support::{folder_with, passfuzz, repository};

const SEMANTICS: &str = r#"
func.func @scale(%x: i8, %by: i8 {passfuzz.attr = "by", passfuzz.default = 2 : i8}) -> i8 attributes {passfuzz.op = "my.scale"} {
  %zero = arith.constant 0 : i8
  %is_allowed = arith.cmpi ne, %by, %zero : i8
  cf.assert %is_allowed, "the factor is not zero"
  %product = arith.muli %x, %by : i8
  return %product : i8
}
func.func @scale_float(%x: f32) -> f32 attributes {passfuzz.op = "my.scale"} {
  %twice = arith.addf %x, %x : f32
  return %twice : f32
}"#;

fn run(attrs: &str, ty: &str) -> crate::support::Ran {
    let program = format!(
        "func.func @main(%x: {ty}) -> {ty} {{ %0 = \"my.scale\"(%x) {attrs} : ({ty}) -> {ty}\n return %0 : {ty} }}"
    );
    passfuzz(
        folder_with(&[("s.mlir", SEMANTICS), ("a.mlir", &program)]),
        "run a.mlir --arg 7 --semantics s.mlir",
    )
}

#[test]
fn overloads_attributes_and_preconditions_decide_the_meaning() {
    assert_eq!(run("", "i8").exits(0).stdout, "14 : i8\n");
    assert_eq!(run("{by = -3 : i8}", "i8").exits(0).stdout, "-21 : i8\n");
    assert_eq!(run("", "f32").exits(0).stdout, "14.0 : f32\n");
    assert!(
        run("{by = 0 : i8}", "i8")
            .exits(1)
            .stderr
            .contains("undefined behaviour in my.scale: the factor is not zero")
    );
    assert!(run("", "i16").exits(3).stderr.contains("no semantics"));
    assert!(run("{saturate}", "i8").exits(3).stderr.contains("saturate"));
}

#[test]
fn foreign_ops_are_generated_and_their_findings_need_no_other_file() {
    let folder = folder_with(&[("s.mlir", SEMANTICS)]);
    let tool = r#"--tool 'sed "s/{by = -\?[0-9]* : i8}//"'"#;
    let summary = passfuzz(&folder, &format!("fuzz --semantics s.mlir {tool} --runs 64 --json"))
        .exits(1)
        .json();
    assert_eq!(summary["findings"][0]["blame"], "sed on my.scale");
    std::fs::remove_file(folder.path().join("s.mlir")).unwrap();
    passfuzz(&folder, &format!("replay passfuzz-out {tool}")).exits(1);
}

#[test]
fn the_math_example_counts_bits() {
    let ops = ["absi", "ctlz", "cttz", "ctpop"]
        .map(|name| format!("%{name} = \"math.{name}\"(%x) : (i8) -> i8\n"))
        .concat();
    let program = format!(
        "func.func @main(%x: i8) -> (i8, i8, i8, i8) {{ {ops} return %absi, %ctlz, %cttz, %ctpop : i8, i8, i8, i8 }}"
    );
    let (folder, semantics) =
        (folder_with(&[("a.mlir", &program)]), repository("examples/math/semantics.mlir"));
    for (argument, expected) in [(20, [20, 3, 2, 2]), (0, [0, 8, 8, 0]), (-8, [8, 0, 3, 5])] {
        let ran =
            passfuzz(&folder, &format!("run a.mlir --arg {argument} --semantics {semantics:?}"))
                .exits(0);
        assert_eq!(ran.stdout, expected.map(|value| format!("{value} : i8\n")).concat());
    }
}

#[test]
fn a_mistake_that_would_leave_an_op_untested_is_an_error() {
    for (right, wrong, message) in [
        ("f32 attributes {passfuzz.op", "f32 attributes {passfuz.op", "did you mean 'passfuzz.op'"),
        ("passfuzz.attr", "passfuzz.atr", "did you mean 'passfuzz.attr'"),
        ("passfuzz.attr = \"by\", ", "", "without 'passfuzz.attr'"),
        ("arith.addf %x, %x : f32", "\"my.other\"(%x) : (f32) -> f32", "no semantics in my.other"),
        ("arith.addf %x, %x : f32", "call @scale_float(%x) : (f32) -> f32", "nest deeper"),
        ("ne, %by, %zero", "ne, %zero, %zero", "the factor is not zero"),
    ] {
        let folder = folder_with(&[("s.mlir", &SEMANTICS.replace(right, wrong))]);
        let error = passfuzz(&folder, "fuzz --semantics s.mlir --runs 9").exits(2).stderr;
        assert!(error.starts_with("s.mlir:") && error.contains(message), "{error}");
    }
}

#[test]
fn integers_with_a_sign_are_refused() {
    let text =
        r#"func.func @f(%x: si8) -> si8 attributes {passfuzz.op = "my.f"} { return %x : si8 }"#;
    let ran = passfuzz(folder_with(&[("s.mlir", text)]), "gen --semantics s.mlir").exits(2);
    assert!(ran.stderr.contains("signless"));
}

#[test]
fn a_tool_that_knows_none_of_the_ops_is_not_called_clean() {
    let tool = "text=$(cat); case $text in *my.scale*) echo 'error: unknown op' >&2; exit 1;; esac
        echo \"$text\" | sed s/arith.constant.true/arith.constant\\ 1\\ :\\ i1/";
    let folder = folder_with(&[("s.mlir", SEMANTICS), ("tool.sh", tool)]);
    let ran = passfuzz(&folder, "fuzz --semantics s.mlir --tool 'sh tool.sh' --runs 50").exits(2);
    assert!(ran.stderr.contains("accepts none of the ops of --semantics (my.scale)"));
}

#[test]
fn the_flag_may_come_before_the_command() {
    let folder = folder_with(&[("s.mlir", SEMANTICS), ("a.mlir", "module {}")]);
    passfuzz(&folder, "--semantics s.mlir opt --cse a.mlir").exits(0);
}
