"""Times passfuzz beside mlir-opt on the same work, and prints the ratios as rows of a table.

usage: speed.py [--seed N] [--scale FRACTION] [GROUP...]

The groups are opt, threads, campaign, tool and profiles. The binary is $PASSFUZZ. Times are CPU time,
user and system, unless a row says otherwise, and each is the best of its runs.
"""

import argparse
import filecmp
import json
import os
import sys
import tempfile
from pathlib import Path

from timing import OUR_OPT, PASSFUZZ, Run, row, run, succeeded

MLIR_OPT = ["mlir-opt-22", "--mlir-disable-threading"]
PASSES = ["--canonicalize", "--cse"]
# How many programs of a profile are counted to find their usual size.
SAMPLE = 300


def count_ops(file: Path) -> int:
    flags = ["--mlir-print-op-generic", "--split-input-file", "--allow-unregistered-dialect"]
    generic = succeeded([*OUR_OPT, *flags, str(file.rename("counted"))])
    with generic.output.open() as lines:
        return sum('"(' in line for line in lines)


def workload(functions: int, ops: int, seed: int) -> str:
    script = str(Path(__file__).with_name("workload.py"))
    made = succeeded([sys.executable, script, str(functions), str(ops), str(seed)])
    return str(made.output.rename("workload.mlir"))


def opt(seed: int, scale: float) -> None:
    for functions, ops in [(int(10_000 * scale), 100), (1, int(100_000 * scale))]:
        file, name = workload(functions, ops, seed), f"{functions} × {ops} ops"
        for passes in [PASSES, []]:
            work = f"`{' '.join(['opt', *passes])}`, {name}"
            ours = succeeded([*OUR_OPT, *passes, file], repeats=2)
            our_ops = count_ops(ours.output)
            peer = succeeded([*MLIR_OPT, *passes, file])
            row(work, f"{ours.cpu:.2f} s", f"{peer.cpu:.2f} s", peer.cpu / ours.cpu)
            if passes:
                sizes = [f"{each.megabytes:.0f} MB" for each in (ours, peer)]
                row("its peak memory", sizes[0], sizes[1], peer.megabytes / ours.megabytes)
                peer_ops = count_ops(peer.output)
                row("the ops that it leaves", str(our_ops), str(peer_ops), peer_ops / our_ops)
    file = workload(1, 8, seed)
    ours, peer = (succeeded([*tool, *PASSES, file], repeats=20) for tool in (OUR_OPT, MLIR_OPT))
    times = [f"{each.wall * 1000:.1f} ms" for each in (ours, peer)]
    row("`opt` on ten lines, wall time", times[0], times[1], peer.wall / ours.wall)


def rates(flags: list[str], seed: int) -> tuple[float, float]:
    """The programs that a campaign checks in a second of CPU time, and in one of wall time."""
    result = succeeded([PASSFUZZ, "fuzz", *flags, "--seed", str(seed), "--time", "3s", "--json"])
    programs = json.loads(result.output.read_text())["programs"]
    return programs / result.cpu, programs / result.wall


def campaign(seed: int, scale: float) -> None:
    flags = ["--ops", "100", "--profile", "scalar", "--pipeline", "canonicalize,cse"]
    count = int(2000 * scale)
    succeeded([PASSFUZZ, "gen", *flags, "--seed", str(seed), "--count", str(count), "--out", "gen"])

    def compile_all(texts: list[str]) -> Run:
        """As the functions of one module, which is mlir-opt's fastest way."""
        bodies = (text.split("module {\n", 1)[1].rsplit("}", 1)[0] for text in texts)
        renamed = (body.replace("@", f"@p{index}_") for index, body in enumerate(bodies))
        Path("all.mlir").write_text("".join(renamed))
        return run([*MLIR_OPT, *PASSES, "all.mlir"])

    def survivors(texts: list[str]) -> list[str]:
        """Leaves out the programs on which mlir-opt fails, as it would not get to the rest."""
        if compile_all(texts).code == 0:
            return texts
        half = len(texts) // 2
        return survivors(texts[:half]) + survivors(texts[half:]) if half else []

    texts = survivors([file.read_text() for file in sorted(Path("gen").iterdir())])
    peer = len(texts) / compile_all(texts).cpu
    for check in ["pass", "rewrite"]:
        ours, _ = rates([*flags, "--check", check, "--jobs", "1"], seed)
        row(f"`fuzz --check {check}`, 100 ops", f"{ours:.0f}/s", f"{peer:.0f}/s", ours / peer)
    one, two = (rates([*flags, "--check", "pass", "--jobs", jobs], seed)[1] for jobs in "12")
    row("`--jobs 2`, against one job; wall time", f"{two:.0f}/s", f"{one:.0f}/s", two / one)


def tool(seed: int, scale: float) -> None:
    """The tool's share of a campaign's time is the campaign's share of the tool's own rate."""
    for flag in ["--cse", "--sccp", "--inline"]:
        flags = ["--tool", f"mlir-opt-22 {flag}", "--profile", "scalar", "--seed", str(seed)]
        count = int(20_000 * scale)
        result = run([PASSFUZZ, "fuzz", *flags, "--runs", str(count), "--jobs", "1"])
        ours, alone = count / result.cpu, count / result.children_cpu
        row(f"`fuzz --tool 'mlir-opt {flag}'`", f"{ours:.0f}/s", f"{alone:.0f}/s", ours / alone)


def threads(seed: int, scale: float) -> None:
    file = workload(int(10_000 * scale), 100, seed)
    one = succeeded([*OUR_OPT, *PASSES, file], repeats=2)
    alone = one.output.rename("alone")
    every = succeeded([PASSFUZZ, "opt", *PASSES, file], repeats=2)
    if not filecmp.cmp(every.output, alone, shallow=False):
        sys.exit("threads change the output")
    work = "`opt` on all cores, against one; wall time"
    row(work, f"{every.wall:.2f} s", f"{one.wall:.2f} s", one.wall / every.wall)


def profiles(seed: int, scale: float) -> None:
    def time_per_op(name: str) -> float:
        flags, count = ["--profile", name, "--seed", str(seed)], int(3000 * scale)
        succeeded([PASSFUZZ, "gen", *flags, "--count", str(SAMPLE), "--out", name])
        texts = (file.read_text() for file in Path(name).iterdir())
        Path("sample.mlir").write_text("\n// -----\n".join(texts))
        ops = count_ops(Path("sample.mlir")) * count / SAMPLE
        return succeeded([PASSFUZZ, "fuzz", *flags, "--runs", str(count), "--jobs", "1"]).cpu / ops

    scalar = time_per_op("scalar")
    for name in ["executor", "tf", "device", "stablehlo", "quant"]:
        ours, work = time_per_op(name), f"`fuzz --profile {name}` for each op, against `scalar`"
        row(work, f"{ours * 1e6:.1f} µs", f"{scalar * 1e6:.1f} µs", scalar / ours)


def main() -> None:
    groups = {group.__name__: group for group in (opt, threads, campaign, tool, profiles)}
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("groups", nargs="*", default=list(groups))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # A child's peak memory starts at that of this process, so `opt` must come first.
        for name in sorted(arguments.groups, key=list(groups).index):
            groups[name](arguments.seed, arguments.scale)


if __name__ == "__main__":
    main()
