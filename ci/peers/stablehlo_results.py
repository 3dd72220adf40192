"""Asks passfuzz whether results from elsewhere are among those that a program may give."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

OUTCOMES = {0: "agree", 1: "disagree", 3: "inconclusive"}


def passfuzz(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [os.environ.get("PASSFUZZ", "passfuzz"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def arg_flags(literals: Sequence[str]) -> list[str]:
    return [word for literal in literals for word in ("--arg", literal)]


def type_of(literal: str) -> str:
    return re.split(r"\s:\s", literal)[-1]


def judge(program: Path, arguments: Sequence[str], results: Sequence[str]) -> tuple[str, str]:
    """Checks `@main` against a function that returns `results`. Gives an outcome and the report."""
    parameters = ", ".join(f"%a{i}: {type_of(value)}" for i, value in enumerate(arguments))
    types = ", ".join(map(type_of, results))
    names = ", ".join(f"%r{i}" for i in range(len(results)))
    lines = [f"func.func @main({parameters}) -> ({types}) {{"]
    lines += [f"  %r{i} = stablehlo.constant {value}" for i, value in enumerate(results)]
    lines += [f"  return {names} : {types}" if results else "  return", "}"]
    answer = program.with_suffix(".answer")
    answer.write_text("\n".join(lines))
    ran = passfuzz("check", program, answer, "--entry", "main", *arg_flags(arguments))
    return OUTCOMES.get(ran.returncode, "disagree"), ran.stdout + ran.stderr
