#!/usr/bin/env python3
"""Compares the interpreter with mlir-runner on generated scalar programs.

usage: mlir_runner.py [PROGRAMS]

Each input becomes a function that calls the program, so that its values arrive at run
time, and that returns the bits of the results as 64-bit words. Functions with unknown
effects get a body that returns ones. Inputs on which the interpreter stops are left out.
Where words differ, `passfuzz check` says whether the program leaves them open.

Known faults of MLIR's lowering are avoided, each where the code below says so.
"""

import os
import platform
import re
import shlex
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from scalar_programs import MLIR_OPT, PASSFUZZ, batches, output, run

LIBRARIES = Path(os.environ.get("MLIR_LIBRARIES", "/usr/lib/llvm-22/lib"))
RUNNER = [
    os.environ.get("MLIR_RUNNER", "mlir-runner-22"),
    "--entry-point-result=void",
    # These x86 instructions flush a subnormal bf16 that is only passed along.
    *(["--mattr=-avx512bf16,-avxneconvert"] if platform.machine() == "x86_64" else []),
    f"--shared-libs={LIBRARIES / 'libmlir_c_runner_utils.so'}",
    f"--shared-libs={LIBRARIES / 'libmlir_float16_utils.so'}",
]
LOWERING = [
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
CASES_PER_RUN = 64
FLOAT_WIDTHS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}


@dataclass
class Case:
    """One input of one program."""

    number: int
    program: str
    wrapper: str
    words: int


def result_types(header: str) -> list[str]:
    return re.findall(r"\b(?:index|i\d+|b?f\d+)\b", header.partition("->")[2])


def stand_in(declaration: re.Match[str]) -> str:
    """A definition for a function that has none."""
    name, inputs, rest = declaration.groups()
    arguments = [f"%a{i}: {ty}" for i, ty in enumerate(inputs.split(", ")) if ty]
    lines, returned = [], "return"
    for ty in result_types(rest):
        lines.append(f"%r = arith.constant {'1.0' if ty in FLOAT_WIDTHS else 1} : {ty}")
        returned = f"return %r : {ty}"
    body = "\n".join([*lines, returned])
    return f"func.func private {name}({', '.join(arguments)}){rest} {{\n{body}\n}}"


def functions_of(program: str, prefix: str) -> str:
    """The functions of a program: defined, private, and with a prefix on each name."""
    # LLVM compiles a fixed rounding mode as the default one.
    text = re.sub(r" (downward|upward|toward_zero|to_nearest_\w+)", "", program)
    # MLIR's lowering leaves the flags of these casts behind, as an attribute of `arith`.
    text = re.sub(r"(arith\.(?:extf|truncf) .*) fastmath<.*?>", r"\1", text)
    if "scf.index_switch" in text:
        # MLIR's --convert-scf-to-cf cuts the selector to 32 bits.
        text = output([PASSFUZZ, "opt", "--convert-scf-to-cf"], text)
    text = text[text.index("module {") + len("module {") : text.rindex("}")]
    text = text.replace("@", f"@{prefix}").replace("func.func @", "func.func private @")
    declaration = r"func\.func private (@\w+)\(([^)%]*)\)([^{\n]*)$"
    return re.sub(declaration, stand_in, text, flags=re.MULTILINE)


def words_of(value: str, name: str, ty: str) -> tuple[list[str], list[str]]:
    """The ops that split a value into words, and the names of those. All NaNs are alike."""
    if ty == "index":
        return [f"{name} = arith.index_cast {value} : index to i64"], [name]
    lines, width = [], FLOAT_WIDTHS.get(ty) or int(ty[1:])
    if ty in FLOAT_WIDTHS:
        lines += [
            f"{name}n = arith.cmpf uno, {value}, {value} : {ty}",
            f"{name}b = arith.bitcast {value} : {ty} to i{width}",
            f"{name}o = arith.constant -1 : i{width}",
            f"{name}s = arith.select {name}n, {name}o, {name}b : i{width}",
        ]
        value = f"{name}s"
    if width == 64:
        return lines, [value]
    if width < 64:
        return [*lines, f"{name} = arith.extui {value} : i{width} to i64"], [name]
    return [
        f"{name}l = arith.trunci {value} : {ty} to i64",
        f"{name}c = arith.constant {width - 64} : {ty}",
        f"{name}s = arith.shrui {value}, {name}c : {ty}",
        f"{name}h = arith.trunci {name}s : {ty} to i64",
    ], [f"{name}l", f"{name}h"]


def signature(number: int, words: int) -> tuple[str, str]:
    types = ", ".join(["i32"] + ["i64"] * words)
    return f"func.func @case{number}() -> ({types}) {{", types


def wrap(number: int, program: str, entry: str, literals: list[str]) -> Case:
    header = next(line for line in program.splitlines() if f"private {entry}(" in line)
    inputs = [literal.partition(" : ")[2] or "i1" for literal in literals]
    results = result_types(header)
    lines = [f"%x{i} = arith.constant {literal}" for i, literal in enumerate(literals)]
    operands = ", ".join(f"%x{i}" for i in range(len(literals)))
    call = f"func.call {entry}({operands}) : ({', '.join(inputs)}) -> ({', '.join(results)})"
    lines.append(f"%r:{len(results)} = {call}" if results else call)
    words = []
    for index, ty in enumerate(results):
        ops, names = words_of(f"%r#{index}", f"%w{index}", ty)
        lines += ops
        words += names
    head, types = signature(number, len(words))
    lines.append(f"%number = arith.constant {number} : i32")
    lines.append(f"return {', '.join(['%number', *words])} : {types}")
    return Case(number, program, "\n".join([head, *lines, "}"]), len(words))


def cases_of(programs: list[str]) -> list[Case]:
    cases: list[Case] = []
    for index, text in enumerate(programs):
        program = functions_of(text, f"p{index}_")
        for line in re.findall(r"^// input:(.*)$", text, flags=re.MULTILINE):
            flags = shlex.split(line)
            if "--entry" not in flags:
                cases.append(wrap(len(cases), program, f"@p{index}_main", flags[1::2]))
    return cases


def module_of(cases: list[Case]) -> str:
    programs = dict.fromkeys(case.program for case in cases)
    return "\n".join([*programs, *(case.wrapper for case in cases)])


def interpret(cases: list[Case]) -> dict[int, list[str]]:
    """The words of each case that ends."""
    done = run([PASSFUZZ, "run", "--fuel=100000", "-"], module_of(cases))
    if done.returncode == 2:
        raise SystemExit(done.stderr)
    results: dict[int, list[str]] = {}
    words: list[str] = []
    for line in done.stdout.splitlines():
        value, _, ty = line.partition(" : ")
        if ty == "i32":
            words = results.setdefault(int(value), [])
        else:
            words.append(value)
    return results


def execute(cases: list[Case], level: str = "-O0") -> dict[int, list[str]]:
    """The words that mlir-runner gives, for the cases that MLIR can compile and run."""
    lines = ["func.func private @printI64(i64)", "func.func private @printNewline()"]
    lines.append("func.func @main() {")
    for case in cases:
        name, types = f"%r{case.number}", signature(case.number, case.words)[1]
        lines.append(f"{name}:{case.words + 1} = call @case{case.number}() : () -> ({types})")
        for word in range(1, case.words + 1):
            lines.append(f"call @printI64({name}#{word}) : (i64) -> ()")
            lines.append("call @printNewline() : () -> ()")
    done = run([MLIR_OPT, *LOWERING], "\n".join([module_of(cases), *lines, "return }"]))
    if done.returncode == 0:
        done = run([*RUNNER, level], done.stdout)
    if done.returncode == 0:
        printed = iter(done.stdout.split())
        return {case.number: [next(printed) for _ in range(case.words)] for case in cases}
    if cases[0].program == cases[-1].program:
        print(f"MLIR cannot run a program: {done.stderr[:120]!r}")
        return {}
    middle = len(cases) // 2
    return execute(cases[:middle], level) | execute(cases[middle:], level)


def is_allowed(case: Case, words: list[str]) -> bool:
    """Whether the oracle accepts a function that returns these words as a refinement."""
    head, types = signature(case.number, case.words)
    values = zip([str(case.number), *words], types.split(", "), strict=True)
    lines = [f"%{i} = arith.constant {value} : {ty}" for i, (value, ty) in enumerate(values)]
    returned = ", ".join(f"%{i}" for i in range(len(lines)))
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.mlir"), Path(folder, "after.mlir")
        before.write_text(module_of([case]))
        after.write_text("\n".join([head, *lines, f"return {returned} : {types} }}"]))
        return run([PASSFUZZ, "check", str(before), str(after)]).returncode in (0, 3)


def negates_least_index(case: Case) -> bool:
    """Whether --lower-affine is at fault: for `ceildiv` it negates the dividend."""
    if " ceildiv " not in case.program:
        return False
    lowered = output([MLIR_OPT, "--lower-affine"], module_of([case]))
    checked = re.sub(r"(arith\.subi %c0\S*, \S+) :", r"\1 overflow<nsw> :", lowered)
    results = {run([PASSFUZZ, "run", "-"], text).stdout for text in (lowered, checked)}
    return len(results) == 2


def compare(programs: list[str], tally: Counter[str]) -> None:
    cases = cases_of(programs)
    expected = interpret(cases)
    tally["undefined in the interpreter"] += len(cases) - len(expected)
    defined = [case for case in cases if case.number in expected]
    actual: dict[int, list[str]] = {}
    # MLIR fails on a few programs in a hundred, and each failure costs a bisection.
    for start in range(0, len(defined), CASES_PER_RUN):
        actual |= execute(defined[start : start + CASES_PER_RUN])
    for case in defined:
        ours, theirs = expected[case.number], actual.get(case.number)
        if theirs is None:
            tally["not run by MLIR"] += 1
        elif all(a in (b, "poison") for a, b in zip(ours, theirs, strict=True)):
            tally["agree"] += 1
        elif is_allowed(case, theirs):
            tally["differ only where the program allows it"] += 1
        elif negates_least_index(case):
            tally["lowered wrongly by MLIR"] += 1
        else:
            tally["disagree"] += 1
            print(f"// passfuzz: {ours}\n// mlir-runner: {theirs}\n{module_of([case])}")
            print("// -----")


def main() -> int:
    tally: Counter[str] = Counter()
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for batch in batches(count):
        compare(batch, tally)
    print(
        f"inputs of {count} programs:",
        ", ".join(f"{n} {what}" for what, n in tally.items()),
    )
    return 0 if tally["agree"] and not tally["disagree"] else 1


if __name__ == "__main__":
    sys.exit(main())
