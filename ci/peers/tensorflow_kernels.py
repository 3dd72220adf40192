"""Holds the `tf` dialect against TensorFlow: `tensorflow_kernels.py COUNT [OP...]`.

- COUNT random uses of each op give what its kernel gives, within the stated freedom, or fail
  where that fails.
- Exported `tf.function`s with variables and control flow run to TensorFlow's results.
- TensorFlow's parser and verifier accept our generated programs.

The short form is a COUNT of 3.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_ENABLE_ONEDNN_OPTS="0")

import numpy as np
import tensorflow as tf
from stablehlo_results import OUTCOMES, arg_flags, passfuzz
from tensorflow_cases import BUILDERS, Case, constant, literal, type_text

PROFILES = ["tf", "tf-functional", "tf-regions", "tf-arrays"]
TO_FUNCTIONS = "func.func(tf-executor-island-coarsening),canonicalize"
EXPORTS = ["", TO_FUNCTIONS, f"{TO_FUNCTIONS},tf-functional-control-flow-to-regions"]
# Ops with no CPU kernel, or none at all.
WITHOUT_KERNEL = r"TPU|Host|SplitBatch|UnknownEffect|MlirLocalVarOp|CustomAggregator"
# Ops of the device and quantization dialects that happen to start with `tf.`.
ELSEWHERE = r"XlaCallModule|ResourceApplyMomentum|LegacyCall"

Report = tuple[str, str, str]


def judge(
    folder: Path,
    program: str,
    results: Sequence[Any],
    arguments: Sequence[Any] = (),
    variables: Sequence[tuple[Any, Any]] = (),
    effects: Sequence[str] = (),
) -> tuple[str, str]:
    """Checks that `program` may give `results`, and leave each variable as its second value."""
    types = [type_text(a.shape, tf.as_dtype(a.dtype)) for a in (*arguments, *results)]
    inputs, outputs = types[: len(arguments)], ", ".join(types[len(arguments) :])
    lines = [constant(f"%r{index}", result) for index, result in enumerate(results)]
    for _, final in variables:
        name, ty = f"a{len(inputs)}", type_text(final.shape, tf.as_dtype(final.dtype))
        inputs.append("tensor<!tf_type.resource>")
        lines.append(constant(f"%final_{name}", final))
        operands = f"(%{name}, %final_{name}) : ({inputs[-1]}, {ty}) -> ()"
        lines.append(f'"tf.AssignVariableOp"{operands}')
    names = ", ".join(f"%r{index}" for index in range(len(results)))
    parameters = ", ".join(f"%a{index}: {ty}" for index, ty in enumerate(inputs))
    body = "\n".join([*effects, *lines, f"return {names} : {outputs}"])
    old, new = folder / "old.mlir", folder / "new.mlir"
    old.write_text(program)
    new.write_text(f"func.func @main({parameters}) -> ({outputs}) {{\n{body}\n}}")
    flags = arg_flags([literal(a) for a in (*arguments, *(v[0] for v in variables))])
    ran = passfuzz("check", old, new, "--entry", "main", *flags)
    outcome, report = OUTCOMES.get(ran.returncode, "disagree"), ran.stdout + ran.stderr
    # Leaving a value open is fine, but failing where TensorFlow does not is not.
    if outcome == "inconclusive" and not re.search("no defined result|undecided", report):
        outcome = "disagree"
    return outcome, report


def try_kernel(folder: Path, name: str, seed: int) -> Report:
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = -1
    with tf.Graph().as_default(), tf.compat.v1.Session(config=config) as session:
        case = Case(f"{name} {seed}")
        try:
            BUILDERS[name](case, name)
            results, _ = session.run((case.results, case.ops[-1]), case.feeds)
        except (TypeError, ValueError, tf.errors.UnimplementedError):
            return "no kernel", "", ""
        except tf.errors.OpError as error:
            if re.search("No OpKernel|cannot be converted to a boolean", error.message):
                return "no kernel", "", ""
            (folder / "old.mlir").write_text(case.text())
            ran = passfuzz("run", folder / "old.mlir")
            outcome = "both fail" if ran.returncode == 1 else "disagree"
            return outcome, case.text(), ran.stdout + ran.stderr + error.message[-400:]
    # What named variables hold shows in the results, so the answer may leave them as we do.
    effects = case.lines if "Var" in name else []
    arrays = [np.asarray(result) for result in results]
    outcome, report = judge(folder, case.text(), arrays, effects=effects)
    return outcome, case.text(), report


def models(random: Any) -> Iterator[tuple[Callable[..., Any], list[Any]]]:
    """Functions as users write them, each with its arguments."""

    def numbers(*shape: int) -> Any:
        return random.integers(-3, 4, shape).astype(np.float32)

    weights, bias = tf.Variable(numbers(3, 2)), tf.Variable(numbers(2))
    total, steps = tf.Variable(numbers(2)), tf.Variable(0.0)

    def layer(x: Any) -> Any:
        return tf.nn.bias_add(x @ weights, bias)

    def predict(x: Any) -> Any:
        steps.assign_add(1)
        hidden = tf.nn.relu(tf.function(layer)(x))
        return tf.function(tf.nn.softmax)(hidden), tf.tanh(hidden[:, -1])

    def train(x: Any, y: Any) -> Any:
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(x @ weights - y))
        weights.assign_sub(0.5 * tape.gradient(loss, weights))
        return [loss]

    def accumulate(n: Any, x: Any) -> Any:
        def step(i: Any, y: Any) -> Any:
            y = tf.cond(i % 2 == 0, lambda: y + total, lambda: y - 1)
            total.assign_add(y)
            return i + 1, y

        return tf.while_loop(lambda i, _: i < n, step, (0, x))

    def choose(n: Any, x: Any) -> Any:
        arms = [lambda: x * 2, lambda: total.assign(x), lambda: bias - x]
        return [tf.switch_case(n - 1, arms), total + 0]

    count = np.asarray(random.integers(0, 6), np.int32)
    yield predict, [numbers(4, 3)]
    yield train, [numbers(4, 3), numbers(4, 2)]
    yield accumulate, [count, numbers(2)]
    yield choose, [count, numbers(2)]


def try_exports(folder: Path, seed: int) -> Iterator[Report]:
    for model, arguments in models(np.random.default_rng(seed)):
        tensors = [tf.constant(argument) for argument in arguments]
        function = tf.function(model, autograph=False).get_concrete_function(*tensors)
        by_handle = {id(variable.handle): variable for variable in function.variables}
        variables = [by_handle[id(handle)] for handle in function.captured_inputs]
        initial = [np.asarray(variable) for variable in variables]
        results = [np.asarray(result) for result in function(*tensors)]
        changes = list(zip(initial, map(np.asarray, variables)))
        for pipeline in EXPORTS:
            text = tf.mlir.experimental.convert_function(function, pipeline)
            text = text.replace(f"@{function.name.decode()}(", "@main(")
            outcome, report = judge(folder, text, results, arguments, changes)
            yield outcome, text, report


def try_generated(profile: str, count: int) -> Iterator[Report]:
    generated = passfuzz("gen", "--profile", profile, "--seed=1", f"--count={count}")
    for text in generated.stdout.split("// -----\n"):
        try:
            tf.mlir.experimental.run_pass_pipeline(text, "")
            yield (
                ("accepted" if "func.func" in text else "disagree"),
                text,
                generated.stderr,
            )
        except tf.errors.OpError as error:
            yield "disagree", "", error.message[:600]


def reports(folder: Path, count: int, names: Sequence[str]) -> Iterator[tuple[str, Report]]:
    for name in names or BUILDERS:
        # Goes on until the op was compared once, as some uses fail or have no kernel.
        has_agreed = False
        for seed in range(count + 20):
            if seed < count or not has_agreed:
                report = try_kernel(folder, name, seed)
                has_agreed |= report[0] == "agree"
                yield "kernels", report
    if not names:
        for seed in range(1 + count // 10):
            yield from (("exports", report) for report in try_exports(folder, seed))
        for profile in PROFILES:
            yield from (("generated", r) for r in try_generated(profile, 10 * count))


def main() -> int:
    count, names = int(sys.argv[1]), sys.argv[2:]
    tally: Counter[str] = Counter()
    compared: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        for part, (outcome, program, report) in reports(Path(folder), count, names):
            tally[f"{part} {outcome}"] += 1
            if outcome == "agree":
                compared.update(re.findall(r'"(tf\.\w+)"\(', program))
            elif outcome == "disagree":
                print(f"{program}{report}\n")
    defined = set(re.findall(r"^tf\.\w+", passfuzz("list", "ops").stdout, re.MULTILINE))
    wanted = {f"tf.{name}" for name in names} or defined
    missed = [op for op in wanted - compared if not re.search(f"{WITHOUT_KERNEL}|{ELSEWHERE}", op)]
    print(*(f"{number} {what}" for what, number in sorted(tally.items())), sep="\n")
    print(f"{len(compared & defined)} ops agree; never compared: {sorted(missed)}")
    return int(bool(missed) or not compared or any("disagree" in what for what in tally))


if __name__ == "__main__":
    sys.exit(main())
