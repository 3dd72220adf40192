"""Times reading, one pass and printing against TensorFlow's, on programs of 10,000 ops.

Times are CPU times, and ours include starting a process. A row fails unless we leave no more of the
op that the pass removes.

Usage: PASSFUZZ=path/to/passfuzz python tensorflow_passes.py [OPS]. Needs TensorFlow.
"""

import os
import re
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import tensorflow as tf
from shapes import Shape, chain, many_uses, program, wide
from timing import OUR_OPT, succeeded, time_row
from units import ISLANDS, PAIRS, SWITCHES, TRANSPOSES, Unit

COARSEN = "func.func(tf-executor-island-coarsening)"
MOVE = "func.func(tf-move-transposes{{direction={}}})"

# A pipeline, the op that it removes, and what it runs on.
WORK: list[tuple[str, str, Unit, Shape]] = [
    (COARSEN, "tf_executor.island", ISLANDS, chain),
    (COARSEN, "tf_executor.island", ISLANDS, wide),
    (COARSEN, "tf_executor.island", SWITCHES, chain),
    ("tf-merge-control-flow", "tf.IfRegion", PAIRS, chain),
    (MOVE.format("begin"), "tf.Transpose", TRANSPOSES, chain),
    (MOVE.format("end"), "tf.Transpose", TRANSPOSES, chain),
    (MOVE.format("end"), "tf.Transpose", TRANSPOSES, many_uses),
]


def count_in_use(module: str, op: str) -> int:
    """Both sides leave dead transposes behind, so those do not count."""
    if op != "tf.Transpose":
        return module.count(op)
    needed: set[str] = set()
    count = 0
    for line in reversed(module.splitlines()):
        values = re.findall(r"%\w+", line)
        if "return" in line or values and values[0] in needed:
            needed.update(values)
            count += op in line
    return count


def race(work: str, module: str, pipeline: str, op: str) -> None:
    Path("input.mlir").write_text(module)
    ours = succeeded([*OUR_OPT, f"--pass-pipeline={pipeline}", "input.mlir"], repeats=5)
    theirs = partial(tf.mlir.experimental.run_pass_pipeline, module, pipeline)
    start = time.process_time()
    left = [count_in_use(text, op) for text in (theirs(), ours.output.read_text())]
    repeats = 3 if time.process_time() - start < 1 else 1
    if left[1] > left[0]:
        sys.exit(f"{work}: we leave {left[1]} of {op}, and TensorFlow {left[0]}")
    peer = min(timeit.repeat(theirs, timer=time.process_time, number=1, repeat=repeats))
    time_row(work, ours.cpu, peer)


def main() -> None:
    ops = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        graph = program(SWITCHES, chain, 10 * ops)
        race(f"`opt`, a graph of {10 * ops} nodes", graph, "", "tf_executor.island")
        for pipeline, op, unit, shape in WORK:
            work = f"`{pipeline}`, {unit.name}, {shape.__name__}"
            race(work, program(unit, shape, ops), pipeline, op)


if __name__ == "__main__":
    main()
