#!/usr/bin/env python3
"""Checks that mlir-opt and passfuzz read each other's text.

usage: mlir_round_trip.py [PROGRAMS]

mlir-opt must accept each generated program, in custom and generic form, before and after
our passes. We must read back both forms that it prints, and find the same program.
"""

import re
import sys

from scalar_programs import MLIR_OPT, PASSFUZZ, SEPARATOR, batches, output

GENERIC = "--mlir-print-op-generic"
PIPELINES = [
    "canonicalize,cse",
    "sccp,symbol-dce",
    "inline,loop-invariant-code-motion",
    "convert-scf-to-cf,canonicalize",
    "arith-expand,topological-sort",
    "inline,sccp,canonicalize",
]


def ours(text: str, *flags: str) -> str:
    return output([PASSFUZZ, "opt", "--split-input-file", *flags], text)


def theirs(text: str, *flags: str) -> str:
    return output([MLIR_OPT, "--split-input-file", *flags], text)


def programs_in(text: str) -> list[str]:
    """mlir-opt simplifies affine maps as it reads them, so they are left out."""
    return re.sub(r"affine_map<.*>\(", "(", text).split(SEPARATOR)


def round_trip(text: str) -> int:
    """Gives the number of programs that came back changed, and prints the first."""
    returned = [theirs(text), theirs(ours(text, GENERIC), GENERIC)]
    expected = programs_in(ours(text))
    changed = [
        (before, after)
        for form in returned
        for before, after in zip(expected, programs_in(ours(form)), strict=True)
        if before != after
    ]
    for before, after in changed[:1]:
        print(f"this program:\n{before}\ncame back as:\n{after}")
    return len(changed)


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 600
    checked = changed = 0
    for number, batch in enumerate(batches(count)):
        before = SEPARATOR.join(batch)
        after = ours(before, f"--pass-pipeline={PIPELINES[number % len(PIPELINES)]}")
        changed += round_trip(before) + round_trip(after)
        checked += len(batch)
    print(f"{checked} programs accepted before and after; {changed} came back changed")
    return 0 if checked and not changed else 1


if __name__ == "__main__":
    sys.exit(main())
