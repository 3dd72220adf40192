"""Shows how much longer each pass, the verifier and the oracle take on ten times the ops.

Times are CPU times of whole commands. Only ratios above the limit are listed, then the worst.

Usage: PASSFUZZ=path/to/passfuzz python scaling.py [--ops N] [UNIT...]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from shapes import program, shapes_of
from timing import OUR_OPT, PASSFUZZ, Run, run
from units import UNITS, Unit

LIMIT = 15
SECONDS = "10"


def commands(unit: Unit, file: str) -> dict[str, list[str]]:
    """By name. The oracle verifies and runs both programs, and checks them for races."""
    value = "3" if unit.dialect.condition_type == "i1" else "dense<3>"
    value = "dense<3.0>" if "f32" in unit.dialect.value_type else value
    condition = "true" if unit.dialect.condition_type == "i1" else "dense<true>"
    arguments = ["--arg", value, "--arg", condition, "--arg", "dense<1>"]
    passes = {name: [*OUR_OPT, f"--pass-pipeline={name}", file] for name in unit.passes}
    oracle = [PASSFUZZ, "check", file, file, "--entry", "main", *arguments]
    return {"no pass": [*OUR_OPT, file], "the oracle": oracle, **passes}


def measure(command: list[str], repeats: int) -> Run:
    return run(["timeout", SECONDS, *command], repeats)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--ops", type=int, default=10_000)
    parser.add_argument("units", nargs="*")
    arguments = parser.parse_args()
    ratios, refused = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for unit in (each for each in UNITS if each.name in (arguments.units or [each.name])):
            for shape in shapes_of(unit):
                Path("small.mlir").write_text(program(unit, shape, arguments.ops))
                Path("large.mlir").write_text(program(unit, shape, 10 * arguments.ops))
                smalls, larges = commands(unit, "small.mlir"), commands(unit, "large.mlir")
                for name in smalls:
                    work = f"{name} on {unit.name}, {shape.__name__}"
                    small = measure(smalls[name], 1)
                    if small.code != 0:
                        print(f"{work}: not timed, as it exits with {small.code}", flush=True)
                        refused += 1
                        continue
                    large = measure(larges[name], 1)
                    # One slow run may be noise.
                    if large.code == 0 and LIMIT < large.cpu / small.cpu < 2 * LIMIT:
                        large = measure(larges[name], 3)
                    ratio = large.cpu / small.cpu if large.code == 0 else float("inf")
                    ratios.append((ratio, f"{work}: {small.cpu:.3f} s, then {large.cpu:.3f} s"))
                    if ratio > LIMIT:
                        print(f"{ratios[-1][1]}, {ratio:.1f} times", flush=True)
    worst, work = max(ratios)
    median = sorted(ratios)[len(ratios) // 2][0]
    print(f"{len(ratios)} timed, {refused} not. Median {median:.1f}; worst {worst:.1f}, {work}")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
