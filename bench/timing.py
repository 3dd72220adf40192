"""Timing a command, and the rows of the table that every benchmark prints."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

PASSFUZZ = os.environ["PASSFUZZ"]
OUR_OPT = [PASSFUZZ, "opt", "--mlir-disable-threading"]


@dataclass
class Run:
    code: int
    wall: float
    cpu: float
    children_cpu: float
    megabytes: float
    output: Path


def run(command: list[str], repeats: int = 1) -> Run:
    """The least times of the runs. The output goes to a file in the working directory."""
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
    return replace(min(runs, key=lambda each: each.cpu), wall=min(each.wall for each in runs))


def succeeded(command: list[str], repeats: int = 1) -> Run:
    result = run(command, repeats)
    if result.code != 0:
        sys.exit(f"{' '.join(command)} exited with {result.code}")
    return result


def row(work: str, ours: str, peer: str, ratio: float) -> None:
    print(f"| {work} | {ours} | {peer} | {ratio:.2f} |", flush=True)


def time_row(work: str, ours: float, peer: float) -> None:
    row(work, f"{ours * 1000:.1f} ms", f"{peer * 1000:.1f} ms", peer / ours)
