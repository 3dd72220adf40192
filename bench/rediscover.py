"""Times how soon blind campaigns find known bugs of mlir-opt, or with --python of TensorFlow.

usage: rediscover.py [--seed N] [--limit SECONDS] [--python PATH] [CASE...]

A campaign gets only the newest faulty version of the tool and the flags of the report. Its findings
are then matched against what marks the bug. Cases with the same command share one campaign. The
binary is $PASSFUZZ, and the result is a Markdown table.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

CASES = Path(__file__).parent.parent / "fuzz/harness/tests/cases/wrong"

# A failure that a run shows, as opposed to one of the tool itself.
VALUES = "// entry: "

# What the file of a finding must all contain to be that bug.
MARKS = {
    "addi-nsw-constants-merged": [VALUES, "AddIAddConstant"],
    "ceildivsi-expand-min": [VALUES, "arith.ceildivsi"],
    "dead-values-public-callee": ["null operand", "call @", r"func.func @(?!main)"],
    "index-cast-round-trip": [VALUES, "IndexCastOfIndexCast"],
    "index-cmp-of-sub": [VALUES, "index.sub", "index.cmp"],
    "index-switch-cut-to-32-bits": [VALUES, "scf.index_switch"],
    "licm-hoists-remainder": [r"undefined behaviour in arith\.rem"],
    "minnumf-infinity-identity": [VALUES, "arith.m(in|ax)numf"],
    "mulsi-extended-i1": [VALUES, r"mulsi_extended.*: i1\n"],
    "narrowing-shift-amount": ["actual: .*poison", r"arith\.sh"],
    "peel-last-of-empty-loop": ["kind: wrong-result", "scf.for"],
    "peel-non-index-loop": ["kind: invalid-ir", "affine.apply"],
    "range-cmpf-endless-loop": [VALUES, r"arith\.(cmpf|fpto)"],
    "range-folding-negative-factor": [VALUES, "scf.for", "arith.muli"],
    "range-xori": [VALUES, "arith.xori"],
    "remf-fold-rounds-to-nearest": [VALUES, "arith.remf"],
    "select-i1-spreads-poison": ["kind: new-undefined", r"arith.select.*: i1\n"],
    "trip-count-narrow-overflow": [VALUES, "SimplifyTrivialLoops", r"scf\.for (?!unsigned)"],
    "uplift-exit-value": ["kind: wrong-result", "scf.while"],
}


def without(pattern: str) -> str:
    return rf"(?s)\A(?!.*({pattern}))"


# For each bug of TensorFlow, the pipeline and then the marks.
TENSORFLOW = {
    "coarsen-deadness": ["func.func(tf-executor-island-coarsening)", VALUES, "Switch"],
    "merge-crossed": [
        "tf-merge-control-flow",
        "kind: dominance",
        r'(?s)(\n {6}(%\S+ = )?"tf.IfRegion".*){4}',
    ],
    "tensor-array-loop-result": [
        "tf-tensor-array-ops-decomposition",
        VALUES,
        '"tf.While',
        without("UnknownEffect|LegacyCall"),
    ],
    "tpu-v1-lost-control-edge": [
        "tf-executor-tpu-v1-island-coarsening",
        VALUES,
        r"island\(%",
        without("Switch"),
    ],
    "transpose-mean": [
        "func.func(tf-move-transposes{direction=end})",
        VALUES,
        "tf.Mean",
        without(r"-\d[^>]*> : tensor<(\dx)?i(32|64)>"),
    ],
}


def marks_of(case: str) -> list[str]:
    return MARKS.get(case) or TENSORFLOW[case][1:]


def command_of(case: str) -> str:
    if case in TENSORFLOW:
        return TENSORFLOW[case][0]
    report = json.loads((CASES / case / "case.json").read_text())
    return f"{report['tool']}-{report['wrong_in'][-1]} {report['flags']}"


def hunt(
    subject: list[str], cases: list[str], seed: int, limit: int
) -> dict[str, tuple[float, int]]:
    """For each case that is found, the seconds since the start and the ops of its reproducer."""
    found: dict[str, tuple[float, int]] = {}
    with tempfile.TemporaryDirectory() as out:
        flags = [*subject, "--time", f"{limit}s", "--seed", str(seed), "--out", out]
        start = time.monotonic()
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            [os.environ["PASSFUZZ"], "fuzz", *flags], stdout=quiet, stderr=quiet
        ) as campaign:
            while campaign.poll() is None and len(found) < len(cases):
                time.sleep(0.2)
                causes: list[dict[str, Any]] = []
                for summary in Path(out).glob("campaign-*.json"):
                    causes += json.loads(summary.read_text())["findings"]
                for case in cases:
                    for cause in causes:
                        if all(re.search(mark, cause["reproducer"]) for mark in marks_of(case)):
                            found.setdefault(case, (time.monotonic() - start, cause["ops"]))
            campaign.send_signal(signal.SIGINT)
    return found


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--python", help="one that has TensorFlow")
    parser.add_argument("cases", nargs="*")
    arguments = parser.parse_args()
    by_command = defaultdict(list)
    for case in arguments.cases or (TENSORFLOW if arguments.python else MARKS):
        by_command[command_of(case)].append(case)
    print("| Bug | Tool | Seconds | Ops |\n|---|---|---:|---:|")
    for command, cases in by_command.items():
        subject = ["--tool", command]
        if arguments.python:
            subject = ["--tensorflow", command, "--python", arguments.python]
        found = hunt(subject, cases, arguments.seed, arguments.limit)
        for case in cases:
            result = "{:.0f} | {}".format(*found[case]) if case in found else "missed |"
            print(f"| {case} | `{command}` | {result} |", flush=True)


if __name__ == "__main__":
    main()
