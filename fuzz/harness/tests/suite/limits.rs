//! Input past a limit is refused with little memory and time.

use std::process::Command;

use crate::support::{Ran, folder_with};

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
    for (command, code) in [
        ("run", 3),
        ("check a.mlir", 3),
        ("check --pipeline canonicalize", 3),
        ("replay --pipeline canonicalize", 3),
        ("reduce --pipeline canonicalize", 2),
        ("fuzz --seeds", 2),
    ] {
        let ran = capped(command, &text).exits(code);
        assert!((ran.stdout + &ran.stderr).contains("over a limit"), "{command}");
    }
}

#[test]
fn large_arguments_get_few_inputs() {
    let ty = "tensor<1000x1000xi32>";
    let text = format!("func.func @main(%a: {ty}) -> {ty} {{ return %a : {ty} }}");
    capped("check a.mlir", &text).exits(0);
}

#[test]
fn deep_locations_are_carried_along() {
    let location = format!("{}unknown{}", "fused[".repeat(100_000), "]".repeat(100_000));
    let text = format!("module {{}} loc({location})");
    assert!(capped("opt --mlir-print-debuginfo", &text).exits(0).stdout.contains(&location));
}

#[test]
fn endless_recursion_is_refused() {
    let ran = capped("run", "func.func @main() { func.call @main() : () -> ()\n return }").exits(3);
    assert!(ran.stderr.contains("nest deeper than"));
}
