"""Compares passfuzz with TensorFlow on dataflow graphs.

- COUNT generated graphs give the same results and variables in our interpreter and in a Session.
- Graphs that TensorFlow exports, with v1 loops and conditionals, run to the Session's results.
- TensorFlow reads what each graph profile generates, and we read what it prints for that.

Usage: PASSFUZZ=path/to/passfuzz python tensorflow_session.py COUNT
"""

import itertools
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tensorflow as tf
from graph_defs import Program, Unsupported, plain_session, tensor_of
from tensorflow.python import pywrap_mlir

SEPARATOR = "// -----\n"
RUNNABLE = ["executor", "executor-islands", "executor-trivia", "executor-while"]
PROFILES = [*RUNNABLE, "executor-tpu", "tfg"]
BATCH = 25
INPUTS_PER_GRAPH = 2


def passfuzz(*arguments: str, text: str = "") -> str:
    """What a command prints, or its error."""
    command = [os.environ["PASSFUZZ"], *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return done.stdout if done.returncode == 0 else f"failed: {done.stderr}"


def generate(profile: str, seed: int, count: int) -> list[tuple[str, str]]:
    """Programs as they are generated, each with its generic form."""
    flags = [f"--profile={profile}", f"--seed={seed}", f"--count={count}", "--ops=60"]
    text = passfuzz("gen", *flags)
    generic = passfuzz("opt", "--split-input-file", "--mlir-print-op-generic", text=text)
    parts = [part.strip() for part in generic.split(SEPARATOR)]
    return list(zip(text.split(SEPARATOR), parts, strict=True))


def agrees(module: str, literals: list[str], results: list[Any], variables: dict[str, Any]) -> bool:
    flags = [f"--arg={literal}" for literal in literals]
    lines = passfuzz("run", "/dev/stdin", "--effects", *flags, text=module).splitlines()
    ours = [line for line in lines if line.startswith("dense<")]
    named = dict(line.split(" = ") for line in lines if line.startswith("variable "))
    ours += [named[name] for name in variables if name in named]
    theirs = [*results, *variables.values()]
    arrays = [tensor_of(*literal.split(" : ")) for literal in ours]
    if len(arrays) == len(theirs) and all(map(np.array_equal, arrays, theirs)):
        return True
    print(f"{module}\non {literals}\npassfuzz:   {lines}\nTensorFlow: {theirs}")
    return False


def generated_graphs() -> Iterator[str]:
    """The verdict on one generated graph after another."""
    for seed, profile in enumerate(itertools.cycle(RUNNABLE)):
        for module, generic in generate(profile, seed, BATCH):
            lines = re.findall(r"^// input:(.*)", module, re.MULTILINE)
            inputs = [re.findall(r"'(.*?)'", line) for line in lines[:INPUTS_PER_GRAPH]]
            try:
                outcomes = Program(generic).run(inputs)
            except Unsupported:
                yield "have an op with no kernel"
            except (tf.errors.OpError, ValueError) as error:
                print(f"{module}\nTensorFlow fails: {error}")
                yield "differ"
            else:
                trials = zip(inputs, outcomes, strict=True)
                is_same = all(agrees(module, literals, *seen) for literals, seen in trials)
                yield "agree" if is_same else "differ"


def collatz(x: Any) -> Any:
    def step(n: Any, count: Any) -> tuple[Any, Any]:
        is_even = tf.equal(n % 2, 0)
        return tf.cond(is_even, lambda: n // 2, lambda: 3 * n + 1), count + 1

    return tf.while_loop(lambda n, _: n > 1, step, [x, 0])[1]


def nested_loops(x: Any) -> Any:
    def row(i: Any, total: Any) -> tuple[Any, Any]:
        inner = tf.while_loop(lambda j, _: j < i, lambda j, t: (j + 1, t + j * x), [0, total])
        return i + 1, inner[1]

    return tf.while_loop(lambda i, _: i < x, row, [0, 1])[1]


def loop_in_branch(x: Any) -> Any:
    return tf.cond(x > 2, lambda: collatz(x), lambda: tf.cond(x < 0, lambda: -x, lambda: x * x))


def counted_variable(x: Any) -> Any:
    handle = tf.raw_ops.VarHandleOp(dtype=tf.int32, shape=[], shared_name="total")

    def add(i: Any) -> Any:
        with tf.control_dependencies([tf.raw_ops.AssignAddVariableOp(resource=handle, value=i)]):
            return i + 1

    with tf.control_dependencies([tf.raw_ops.AssignVariableOp(resource=handle, value=x)]):
        start = tf.identity(0)
    with tf.control_dependencies(tf.nest.flatten(tf.while_loop(lambda i: i < x, add, [start]))):
        return tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.int32)


def squares(x: Any) -> Any:
    def write(i: Any, array: Any) -> tuple[Any, Any]:
        return i + 1, array.write(i, i * i + x)

    empty = tf.TensorArray(tf.int32, size=4, element_shape=[])
    return tf.while_loop(lambda i, _: i < 4, write, [0, empty])[1].stack()


EXPORTS: list[Callable[[Any], Any]] = [
    collatz,
    nested_loops,
    loop_in_branch,
    counted_variable,
    squares,
]


def exported_graphs() -> Iterator[str]:
    """The verdict on each exported graph, as it is and after our passes."""
    tf.compat.v1.disable_control_flow_v2()
    for build in EXPORTS:
        with tf.Graph().as_default() as graph:
            tf.identity(build(tf.compat.v1.placeholder(tf.int32, [], "x")), "out")
        graph_def = graph.as_graph_def()
        module = pywrap_mlir.import_graphdef(
            graph_def, "", False, ["x"], ["DT_INT32"], [""], ["out"]
        )
        passes = [
            "--tf-executor-graph-pruning",
            "--tf-executor-island-coarsening",
            "--canonicalize",
        ]
        with plain_session(graph_def) as session:
            wanted = {x: session.run(["out:0"], {"x:0": x}) for x in (-3, 0, 2, 7)}
        for text in (module, passfuzz("opt", *passes, text=module)):
            is_same = all(agrees(text, [f"dense<{x}>"], out, {}) for x, out in wanted.items())
            yield "agree" if is_same else "differ"


def round_trips(count: int) -> Iterator[str]:
    """The verdict on reading each form of some programs of each profile."""
    for profile in PROFILES:
        for text in itertools.chain.from_iterable(generate(profile, 0, count)):
            try:
                printed = passfuzz("opt", text=tf.mlir.experimental.run_pass_pipeline(text, ""))
            except tf.errors.OpError as error:
                printed = f"failed: {error}"
            if printed.startswith("failed"):
                print(f"{text}\n{printed}")
            yield "differ" if printed.startswith("failed") else "agree"


def main() -> int:
    count = int(sys.argv[1])
    generated: Counter[str] = Counter()
    for verdict in generated_graphs():
        generated[verdict] += 1
        if generated["agree"] + generated["differ"] >= count:
            break
    tallies = {
        "generated graphs": generated,
        "exported graphs": Counter(exported_graphs()),
        "round trips": Counter(round_trips(max(count // 20, 1))),
    }
    for title, tally in tallies.items():
        print(f"{title}: " + ", ".join(f"{n} {verdict}" for verdict, n in tally.items()))
    return int(any(tally["differ"] or not tally["agree"] for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
