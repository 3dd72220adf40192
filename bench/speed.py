"""Times passfuzz beside its peers on the same work, and prints the ratios as a Markdown table.

usage: speed.py [--seed N] [--scale FRACTION] [GROUP...]

The groups are opt, campaign, tool and profiles. The binary is $PASSFUZZ. Times are processor time,
user and system, unless a row says otherwise, and each is the best of its runs.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PASSFUZZ = os.environ["PASSFUZZ"]
MLIR_OPT = ["mlir-opt-22", "--mlir-disable-threading"]
OUR_OPT = [PASSFUZZ, "opt", "--mlir-disable-threading"]
PASSES = ["--canonicalize", "--cse"]


@dataclass
class Run:
    code: int
    wall: float
    cpu: float
    children_cpu: float
    megabytes: float
    output: Path


def run(command: list[str], repeats: int = 1) -> Run:
    runs, output = [], Path("output")
    for _ in range(repeats):
        with output.open("w") as stdout:
            start = time.perf_counter()
            child = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL)
            os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
            wall = time.perf_counter() - start
        stat = Path(f"/proc/{child.pid}/stat").read_text().rsplit(")", 1)[1].split()
        children = (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        cpu = usage.ru_utime + usage.ru_stime
        runs.append(Run(child.returncode, wall, cpu, children, usage.ru_maxrss / 1024, output))
    return min(runs, key=lambda each: each.wall)


def succeeded(command: list[str], repeats: int = 1) -> Run:
    result = run(command, repeats)
    if result.code != 0:
        sys.exit(f"{' '.join(command)} exited with {result.code}")
    return result


def row(work: str, ours: str, peer: str, ratio: float) -> None:
    print(f"| {work} | {ours} | {peer} | {ratio:.2f} |", flush=True)


def count_ops(result: Run) -> int:
    generic = succeeded([*OUR_OPT, "--mlir-print-op-generic", str(result.output.rename("counted"))])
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
            our_ops = count_ops(ours)
            peer = succeeded([*MLIR_OPT, *passes, file])
            row(work, f"{ours.cpu:.2f} s", f"{peer.cpu:.2f} s", peer.cpu / ours.cpu)
            if passes:
                sizes = [f"{each.megabytes:.0f} MB" for each in (ours, peer)]
                row("its peak memory", sizes[0], sizes[1], peer.megabytes / ours.megabytes)
                peer_ops = count_ops(peer)
                row("the ops that it leaves", str(our_ops), str(peer_ops), peer_ops / our_ops)
    file = workload(1, 8, seed)
    ours, peer = (succeeded([*tool, *PASSES, file], repeats=20) for tool in (OUR_OPT, MLIR_OPT))
    times = [f"{each.wall * 1000:.1f} ms" for each in (ours, peer)]
    row("`opt` on ten lines, wall time", times[0], times[1], peer.wall / ours.wall)


def rate(flags: list[str], seed: int) -> float:
    """The programs that a campaign checks in a second of wall time."""
    result = run([PASSFUZZ, "fuzz", *flags, "--seed", str(seed), "--time", "3s", "--json"])
    summary = json.loads(result.output.read_text())
    return float(summary["programs"] / summary["seconds"])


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
    rates = {}
    for check in ["pass", "rewrite"]:
        ours = rates[check] = rate([*flags, "--check", check, "--jobs", "1"], seed)
        row(f"`fuzz --check {check}`, 100 ops", f"{ours:.0f}/s", f"{peer:.0f}/s", ours / peer)
    one, two = rates["pass"], rate([*flags, "--check", "pass", "--jobs", "2"], seed)
    row("`--jobs 2`, against one job", f"{two:.0f}/s", f"{one:.0f}/s", two / one)


def tool(seed: int, scale: float) -> None:
    """The tool's share of a campaign's time is the campaign's share of the tool's own rate."""
    for flag in ["--cse", "--sccp", "--inline"]:
        flags = ["--tool", f"mlir-opt-22 {flag}", "--profile", "scalar", "--seed", str(seed)]
        count = int(20_000 * scale)
        result = run([PASSFUZZ, "fuzz", *flags, "--runs", str(count), "--jobs", "1"])
        ours, alone = count / result.cpu, count / result.children_cpu
        row(f"`fuzz --tool 'mlir-opt {flag}'`", f"{ours:.0f}/s", f"{alone:.0f}/s", ours / alone)


def profiles(seed: int, _scale: float) -> None:
    names = ["scalar", "executor", "tf", "device", "stablehlo", "quant"]
    rates = [rate(["--profile", name, "--jobs", "1"], seed) for name in names]
    for name, ours in zip(names[1:], rates[1:], strict=True):
        work = f"`fuzz --profile {name}`, against `scalar`"
        row(work, f"{ours:.0f}/s", f"{rates[0]:.0f}/s", ours / rates[0])


def main() -> None:
    groups = {group.__name__: group for group in (opt, campaign, tool, profiles)}
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("groups", nargs="*", default=list(groups))
    arguments = parser.parse_args()
    print("| Work | passfuzz | Peer | Times better |\n|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in arguments.groups:
            groups[name](arguments.seed, arguments.scale)


if __name__ == "__main__":
    main()
