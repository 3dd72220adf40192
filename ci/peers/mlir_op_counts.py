#!/usr/bin/env python3
"""Checks that `--canonicalize --cse` leaves at most 5% more ops than mlir-opt's does.

usage: mlir_op_counts.py [PROGRAMS]

Programs on which mlir-opt fails are left out, and counted.
"""

import re
import sys
from collections import Counter

from scalar_programs import MLIR_OPT, PASSFUZZ, SEPARATOR, batches, run

FLAGS = ["--split-input-file", "--canonicalize", "--cse", "--mlir-print-op-generic"]


def count_ops(programs: list[str], ours: Counter[str], theirs: Counter[str]) -> int:
    """Adds up the ops that each tool leaves, and gives the number of programs compared."""
    text = SEPARATOR.join(programs)
    peer = run([MLIR_OPT, *FLAGS], text)
    if peer.returncode != 0:
        middle = len(programs) // 2
        halves = [programs[:middle], programs[middle:]] if middle else []
        return sum(count_ops(half, ours, theirs) for half in halves)
    own = run([PASSFUZZ, "opt", *FLAGS], text)
    if own.returncode != 0 or own.stderr:
        raise SystemExit(own.stderr)
    for counter, done in [(ours, own), (theirs, peer)]:
        counter.update(re.findall(r'"(\w+\.[\w.]+)"\(', done.stdout))
    return len(programs)


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    compared = sum(count_ops(batch, ours, theirs) for batch in batches(count))
    print(f"{compared} programs; mlir-opt failed on {count - compared} more")
    print(f"ops left: {ours.total()} by passfuzz, {theirs.total()} by mlir-opt")
    for name, surplus in (ours - theirs).most_common(5):
        print(f"  {surplus} more {name}")
    return 0 if compared and ours.total() <= 1.05 * theirs.total() else 1


if __name__ == "__main__":
    sys.exit(main())
