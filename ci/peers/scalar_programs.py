"""Generated scalar programs, for the scripts that compare passfuzz with MLIR's tools."""

import os
import subprocess
from collections.abc import Iterator

PASSFUZZ = os.environ.get("PASSFUZZ", "passfuzz")
MLIR_OPT = os.environ.get("MLIR_OPT", "mlir-opt-22")
SEPARATOR = "\n// -----\n"
PROFILES = ["scalar", "algebra", "branches", "loops", "calls"]
BATCH = 100


def run(command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, input=text, capture_output=True, text=True, check=False, timeout=600
    )


def output(command: list[str], text: str = "") -> str:
    """What a command that has to succeed prints."""
    done = run(command, text)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr[:4000]}")
    return done.stdout


def batches(count: int) -> Iterator[list[str]]:
    """`count` programs, from each of the scalar profiles in turn."""
    for seed, start in enumerate(range(0, count, BATCH)):
        profile, size = PROFILES[seed % len(PROFILES)], min(BATCH, count - start)
        flags = [f"--profile={profile}", f"--seed={seed}", f"--count={size}"]
        yield output([PASSFUZZ, "gen", *flags]).split(SEPARATOR)
