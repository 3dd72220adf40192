//! Quantization and layout: TensorFlow's own outputs, the edges of the contracts, and campaigns.

use std::fs::read_to_string;

use crate::support::{Ran, data, passfuzz};

/// Each example, whose first line is its pipeline, and the flags that TensorFlow's output needs.
const EXAMPLES: [(&str, &str); 6] = [
    ("tf-layout-assignment", ""),
    ("tf-move-transposes", ""),
    ("tf-xla-call-module-op-to-stablehlo-pass", ""),
    ("canonicalize-quant-casts", ""),
    ("remove-redundant-stats", "--contract bounded"),
    ("quant-quantize-composite-functions", "--contract bounded"),
];

fn text(name: &str) -> String {
    read_to_string(data("data/quant").join(format!("{name}.mlir"))).unwrap()
}

fn check(before: &str, after: &str, flags: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("before.mlir"), before).unwrap();
    std::fs::write(folder.path().join("after.mlir"), after).unwrap();
    passfuzz(folder.path(), &format!("check before.mlir after.mlir {flags}"))
}

fn check_tensorflow(name: &str, flags: &str) -> Ran {
    check(&text(name), &text(&format!("{name}.tensorflow")), flags)
}

#[test]
fn tensorflow_is_right_on_the_examples() {
    for (name, flags) in EXAMPLES {
        check_tensorflow(name, flags).exits(0);
        if !flags.is_empty() {
            check_tensorflow(name, "").exits(1);
        }
    }
}

#[test]
fn tensorflow_is_wrong_on_a_mean_of_a_transpose() {
    let ran = check_tensorflow("transpose-mean", "--json").exits(1);
    assert_eq!(ran.json()["findings"][0]["kind"], "wrong-result");
}

#[test]
fn our_passes_fire_and_are_right_on_the_examples_and_pitfalls() {
    let names = EXAMPLES.map(|example| example.0);
    for name in names.iter().chain(&["transpose-mean", "transpose-const-sunk"]) {
        let source = text(name);
        let pipeline = source.lines().next().unwrap().strip_prefix("// pipeline: ").unwrap();
        let line = format!("check {name}.mlir --pipeline '{pipeline}' --json");
        let summary = passfuzz(data("data/quant"), &line).exits(0).json();
        assert_eq!(summary["changed"], 1, "{name}");
    }
}

#[test]
fn a_range_that_is_redundant_may_not_set_the_scale() {
    let output = text("remove-redundant-stats.tensorflow");
    let wide = output.replace("0.015686274509803921:-64", "0.062745098039215685:-1");
    check(&text("remove-redundant-stats"), &wide, "--contract bounded").exits(1);
}

/// A function of one float whose result is `number`.
fn returning(ty: &str, number: f64, extra: &str) -> String {
    format!(
        "func.func @main(%x: {ty}) -> {ty} {{
           %y = \"tf.Const\"() {{value = dense<{number:.7}> : {ty}}} : () -> {ty}
           return %y : {ty}
         }}\n{extra}"
    )
}

#[test]
fn a_dropped_rounding_may_be_half_a_step_off() {
    let before = "!q = tensor<!quant.uniform<i8:f32, 0.5:-3>>
        func.func @main(%x: tensor<f32>) -> tensor<f32> {
          %q = quant.qcast %x : tensor<f32> to !q
          %y = quant.dcast %q : !q to tensor<f32>
          return %y : tensor<f32>
        }";
    let with = |argument: &str, result| {
        let flags = format!("--contract bounded --arg 'dense<{argument}>'");
        check(before, &returning("tensor<f32>", result, ""), &flags)
    };
    with("1.1", 1.249).exits(0);
    with("1.1", 0.751).exits(0);
    with("1.1", 1.251).exits(1);
    with("1.1", 0.749).exits(1);
    // Outside the range nothing is promised, so nothing is compared.
    with("1000.0", 5.0).exits(3);
}

/// Checks a result of an integer call that stands for `x * 1.0`, with steps of `input` and `output`.
fn check_product([input, output]: [f64; 2], x: f64, result: f64) -> Ran {
    let ty = "tensor<1x1xf32>";
    let stats = |value: &str, step: f64| {
        let range = format!("dense<[0.0, {:.7}]> : tensor<2xf32>", 255.0 * step);
        format!("\"quantization.stats\"({value}) {{layerStats = {range}}} : ({ty}) -> {ty}")
    };
    let before = format!(
        "func.func @main(%x: {ty}) -> {ty} {{
           %w = \"tf.Const\"() {{value = dense<1.0> : {ty}}} : () -> {ty}
           %a = {}
           %y = \"tf.PartitionedCall\"(%a, %w) {{f = @composite_matmul_fn_1,
               _tfl_quant_trait = \"fully_quantizable\"}} : ({ty}, {ty}) -> {ty}
           %b = {}
           return %b : {ty}
         }}
         func.func private @composite_matmul_fn_1(%x: {ty}, %w: {ty}) -> {ty} {{
           %y = \"tf.MatMul\"(%x, %w) : ({ty}, {ty}) -> {ty}
           return %y : {ty}
         }}",
        stats("%x", input),
        stats("%y", output),
    );
    let integer_call = "func.func private @quantized_matmul_fn_0() {
          \"tf.PartitionedCall\"() {f = @quantized_matmul_fn_0} : () -> ()
          return
        }";
    let flags = format!("--contract bounded --arg 'dense<{x:.7}>'");
    check(&before, &returning(ty, result, integer_call), &flags)
}

#[test]
fn a_composite_is_within_one_step_of_the_function_on_rounded_operands() {
    let steps = [1.0, 0.125];
    check_product(steps, 3.2, 3.0 + 0.124).exits(0);
    check_product(steps, 3.2, 3.0 - 0.124).exits(0);
    check_product(steps, 3.2, 3.0 + 0.126).exits(1);
    check_product(steps, 3.2, 3.0 - 0.126).exits(1);
}

#[test]
fn a_composite_is_within_the_summed_error_of_the_plain_program() {
    let (x, [input, weights, output]) = (1.0, [0.015625, 1.0 / 127.0, 1.0]);
    let bound = x * weights / 2.0 + input / 2.0 + input * weights / 4.0 + output / 2.0;
    check_product([input, output], x, x + bound).exits(0);
    check_product([input, output], x, x + bound + 0.002).exits(1);
}

#[test]
fn a_composite_is_clamped_to_the_range_of_its_result() {
    let steps = [1.0, 0.125];
    check_product(steps, 100.0, 255.0 * 0.125).exits(0);
    check_product(steps, 100.0, 100.0).exits(1);
}

#[test]
fn too_many_or_too_few_surviving_stats_are_caught() {
    let program = |kept: [bool; 2]| {
        let range = "{layerStats = dense<[-1.0, 3.0]> : tensor<2xf32>} : (!t) -> !t";
        let line =
            |name: &str, from: &str| format!("{name} = \"quantization.stats\"({from}) {range}");
        let (a, b) = (if kept[0] { "%a" } else { "%x" }, if kept[1] { "%b" } else { "%i" });
        let lines = [
            kept[0].then(|| line("%a", "%x")),
            Some(format!("%i = \"tf.Identity\"({a}) : (!t) -> !t")),
            kept[1].then(|| line("%b", "%i")),
        ];
        let body: Vec<_> = lines.into_iter().flatten().collect();
        let body = body.join("\n");
        format!("!t = tensor<2xf32>\nfunc.func @main(%x: !t) -> !t {{ {body}\n return {b} : !t }}")
    };
    let with = |kept| check(&program([true; 2]), &program(kept), "--contract surviving-stats");
    with([true, false]).exits(0);
    for wrong in [[true, true], [false, true], [false, false]] {
        with(wrong).exits(1);
    }
}

#[test]
fn campaigns_are_clean_and_change_many_programs() {
    let subjects = [
        "--pipeline tf-layout-assignment",
        "--pipeline tf-layout-assignment{force-data-format=NHWC}",
        "--pipeline tf-move-transposes",
        "--pipeline tf-move-transposes{direction=end}",
        "--pipeline tf-layout-optimization{force-data-format=NCHW}",
        "--pipeline tf-xla-call-module-serialization",
        "--pipeline tf-xla-call-module-op-to-stablehlo-pass",
        "--pipeline quant-convert-tf-custom-aggregator-op-to-quant-stats",
        "--pipeline quant-remove-redundant-stats",
        "--pipeline quant-prepare-quantize",
        "--pipeline quant-fold-lossy-casts",
        "--pipeline canonicalize --profile quant-casts",
        "--pipeline quant-quantize-composite-functions",
        "--pipeline quant-quantize-composite-functions{target-opset=XLA}",
    ];
    let folder = tempfile::tempdir().unwrap();
    for subject in subjects {
        let line = format!("fuzz {subject} --runs 100 --seed 1 --jobs 1 --json");
        let summary = passfuzz(folder.path(), &line).exits(0).json();
        assert!(summary["changed_and_compared"].as_u64().unwrap() >= 30, "{subject}: {summary}");
    }
}
