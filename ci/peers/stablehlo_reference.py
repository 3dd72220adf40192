"""Compares our interpreter with StableHLO's reference interpreter on generated programs.

Usage: stablehlo_reference.py COUNT [SEED]. Needs jax. 500 programs take well under a minute.
"""

import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from jax.interpreters import mlir
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import stablehlo
from stablehlo_results import judge, passfuzz

# The reference interpreter runs `dot` and `broadcast` only once they are rewritten.
MODERNISE = "builtin.module(func.func(stablehlo-legalize-deprecated-ops{fail-on-unused=false}))"
stablehlo.register_stablehlo_passes()


def evaluate(text: str, arguments: list[str]) -> list[str] | str:
    """The reference interpreter's results, or why the program is not valid StableHLO."""
    with mlir.make_ir_context(), ir.Location.unknown():
        try:
            module = ir.Module.parse(text)
        except ir.MLIRError as error:
            return str(error)
        passmanager.PassManager.parse(MODERNISE).run(module.operation)
        literals = [ir.Attribute.parse(argument) for argument in arguments]
        return [str(result) for result in stablehlo.eval_module(module, literals)]


def inputs_of(text: str) -> list[list[str]]:
    """Those of `@main`, the only function that the reference interpreter starts from."""
    prefix = "// input:"
    lines = [line.removeprefix(prefix) for line in text.splitlines() if line.startswith(prefix)]
    return [shlex.split(line)[1::2] for line in lines if "--entry" not in line] or [[]]


class Reference:
    """Runs in a child process, since it aborts on a dot over an empty dimension."""

    def __init__(self) -> None:
        self.pool = ProcessPoolExecutor(1)

    def compare(self, program: Path, index: int) -> tuple[str, str]:
        # The reference interpreter ignores this order, and finds -0 no less than +0.
        text = program.read_text().replace(", TOTALORDER", ", FLOAT")
        program.write_text(text)
        inputs = inputs_of(text)
        arguments = inputs[index % len(inputs)]
        try:
            results = self.pool.submit(evaluate, text, arguments).result()
        except BrokenProcessPool:
            self.pool = ProcessPoolExecutor(1)
            return "reference aborted", ""
        if isinstance(results, str):
            return "rejected", results
        return judge(program, arguments, results)


def main() -> int:
    count, seed = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "1"
    outcomes: Counter[str] = Counter()
    reference = Reference()
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--profile", "stablehlo", "--seed", seed, "--count", count]
        passfuzz("gen", *flags, "--out", folder).check_returncode()
        for index, program in enumerate(sorted(Path(folder).glob("*.mlir"))):
            outcome, report = reference.compare(program, index)
            outcomes[outcome] += 1
            if outcome not in ("agree", "inconclusive"):
                print(f"program {index} of seed {seed}: {outcome}\n{report}", flush=True)
    print(", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common()))
    return int(outcomes["agree"] == 0 or outcomes["disagree"] + outcomes["rejected"] > 0)


if __name__ == "__main__":
    sys.exit(main())
