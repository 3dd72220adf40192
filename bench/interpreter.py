"""Times `passfuzz run` against StableHLO's reference interpreter, on programs that JAX lowers.

Times are CPU times with parsing, and ours include starting a process.

Usage: PASSFUZZ=path/to/passfuzz PYTHONPATH=ci/peers python interpreter.py [SIZE]. Needs jax.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import jax
from stablehlo_jax import literal, programs, random_inputs
from stablehlo_reference import evaluate
from stablehlo_results import type_of
from timing import PASSFUZZ, row, succeeded, time_row


def with_constant_arguments(text: str, arguments: Sequence[str], results: Sequence[str]) -> str:
    """Adds `@entry`, which calls `@main` on constants that are too long for a command line."""
    names = ", ".join(f"%a{i}" for i in range(len(arguments)))
    inputs, outputs = (", ".join(map(type_of, values)) for values in (arguments, results))
    lines = ["func.func @entry() {"]
    lines += [f"%a{i} = stablehlo.constant {value}" for i, value in enumerate(arguments)]
    lines += [f"%r:{len(results)} = call @main({names}) : ({inputs}) -> ({outputs})", "return", "}"]
    return text[: text.rindex("}")] + "\n".join(lines) + "\n}\n"


def main() -> None:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for function, shapes in programs(int(sys.argv[1]) if len(sys.argv) > 1 else 40):
            inputs = random_inputs(shapes, 0)
            arguments = list(map(literal, inputs))
            text = jax.jit(function).lower(*inputs).as_text()
            start = time.process_time()
            results = evaluate(text, arguments)
            peer = time.process_time() - start
            Path("program.mlir").write_text(with_constant_arguments(text, arguments, results))
            ours = succeeded([PASSFUZZ, "run", "program.mlir", "--entry", "entry"], repeats=3)
            time_row(f"`run`, {function.__name__}", ours.cpu, peer)
            ratios.append(peer / ours.cpu)
    row("`run`, the geometric mean of these", "", "", statistics.geometric_mean(ratios))


if __name__ == "__main__":
    main()
