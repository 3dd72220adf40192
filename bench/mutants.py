"""Tests a random sample of cargo-mutants' mutants in the passes and in the oracle, and lists survivors.

A mutant in a pass faces a short campaign on that pass and nothing else. One in the oracle faces the
tests. All are built into one copy of the tree, each behind a switch, as a build for each would take
hours. Those that do not compile there are left out.

Usage: mutants.py FOLDER [--count N] [--seed N]. Needs cargo-mutants, tree-sitter and tree-sitter-rust.
"""

import argparse
import itertools
import json
import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tree_sitter_rust
from tree_sitter import Language, Parser

AREAS = {"passes": "engine/src/passes/**/*.rs", "oracle": "oracle/src/**/*.rs"}
PROGRAMS = "1500"
BINARY = os.environ.get("CARGO_TARGET_DIR", "target") + "/debug/passfuzz"
SWITCH = """
fn mutant(number: usize) -> bool {
    static CHOSEN: std::sync::LazyLock<Option<usize>> =
        std::sync::LazyLock::new(|| std::env::var("MUTANT").ok()?.parse().ok());
    *CHOSEN == Some(number)
}
"""


@dataclass
class Mutant:
    """`text` replaces the bytes from `start` to `end`, and has both versions in it."""

    number: int
    area: str
    name: str
    file: Path
    start: int
    end: int
    text: str


def switched(number: int, area: str, listed: dict[str, Any]) -> Mutant | None:
    file, replacement, genre = Path(listed["file"]), listed["replacement"], listed["genre"]
    source, is_on = file.read_bytes(), f"crate::mutant({number})"
    lines = source.decode().splitlines(keepends=True)
    start, end = (
        len(("".join(lines[: at["line"] - 1]) + lines[at["line"] - 1][: at["column"] - 1]).encode())
        for at in (listed["span"]["start"], listed["span"]["end"])
    )
    tree = Parser(Language(tree_sitter_rust.language())).parse(source)
    node: Any = tree.root_node.descendant_for_byte_range(start, end)
    if genre == "FnValue":
        end, text = start, f"if {is_on} {{ return {replacement}; }} "
    elif genre == "MatchArm" and node.type == "match_arm":
        start = end = node.child_by_field_name("pattern").end_byte
        has_guard = node.child_by_field_name("pattern").child_by_field_name("condition")
        text = f" {'&&' if has_guard else 'if'} !{is_on}"
    elif genre in ("BinaryOperator", "UnaryOperator", "MatchArmGuard"):
        whole = node if genre == "MatchArmGuard" else node.parent
        before, after = source[whole.start_byte : start], source[end : whole.end_byte]
        start, end = whole.start_byte, whole.end_byte
        changed = before.decode() + replacement + after.decode()
        text = f"(if {is_on} {{ {changed} }} else {{ {source[start:end].decode()} }})"
    else:
        return None
    return Mutant(number, area, listed["name"], file, start, end, text)


def sample(count: int, seed: int) -> list[Mutant]:
    chosen: list[Mutant] = []
    for area, files in AREAS.items():
        command = ["cargo", "mutants", "--workspace", "--list", "--json", "--file", files]
        listed = json.loads(subprocess.check_output(command))
        for each in random.Random(seed).sample(listed, count):
            new = switched(len(chosen), area, each)
            others = (old for old in chosen if new and old.file == new.file)
            if new and not any(old.start <= new.end and new.start <= old.end for old in others):
                chosen.append(new)
    return chosen


def inject(mutants: list[Mutant]) -> dict[int, int]:
    """Writes the mutants into clean sources. Gives the offset that each has there."""
    subprocess.check_call(["git", "checkout", "--quiet", "."])
    offsets = {}
    for file in {each.file for each in mutants}:
        source, shift = file.read_bytes(), 0
        for each in sorted((it for it in mutants if it.file == file), key=lambda it: it.start):
            text, offsets[each.number] = each.text.encode(), each.start + shift
            source = source[: each.start + shift] + text + source[each.end + shift :]
            shift += len(text) - (each.end - each.start)
        file.write_bytes(source)
    for root in map(Path, ("engine/src/lib.rs", "oracle/src/lib.rs")):
        root.write_text(root.read_text() + SWITCH)
    return offsets


def viable(mutants: list[Mutant]) -> list[Mutant]:
    """Drops the mutant nearest to each error until the rest compile."""
    offsets = inject(mutants)
    command = ["cargo", "check", "--quiet", "--package=passfuzz-oracle", "--message-format=json"]
    lines = subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
    messages = (json.loads(line).get("message", {}) for line in lines)
    spans = [
        each["spans"][0] for each in messages if each.get("level") == "error" and each["spans"]
    ]
    blamed = {
        min(
            (abs(offsets[each.number] + len(each.text) // 2 - span["byte_start"]), each.number)
            for each in mutants
            if each.file == Path(span["file_name"])
        )[1]
        for span in spans
    }
    return viable([each for each in mutants if each.number not in blamed]) if blamed else mutants


def campaigns(file: Path) -> list[list[str]]:
    """For the passes of a file, or else of its folder: one for each value of each option."""
    pattern = r'Pass::new\(\s*"([^"]+)"'
    folder = "".join(each.read_text() for each in file.parent.glob("*.rs"))
    names = re.findall(pattern, file.read_text()) or re.findall(pattern, folder)
    commands = []
    for line in subprocess.check_output([BINARY, "list", "passes"], text=True).splitlines():
        if (name := line.split()[0]) in names:
            options = re.findall(r"\{([\w-]+)=([^}]*\|[^}]*)\}", line)
            settings = ([f"{key}={it}" for it in values.split("|")] for key, values in options)
            for each in itertools.product(*settings):
                pipeline = f"--pipeline={name}{{{' '.join(each)}}}"
                commands.append([BINARY, "fuzz", pipeline, "--runs", PROGRAMS, "--jobs=1"])
    return commands


def oracle_tests() -> list[list[str]]:
    """Those that hold the oracle to known answers, the quickest first."""
    suite = ["cases", "corpus", "stablehlo", "quant", "executor", "device", "tf", "scalar"]
    filters = [f"{name}::" for name in suite]
    cargo = ["cargo", "test", "--quiet"]
    return [
        [*cargo, "--lib", "--test=dominance", "--", "--test-threads=1"],
        [*cargo, "--test=lit"],
        [*cargo, "--test=suite", "--", *filters],
    ]


def passes(command: list[str], number: int | None) -> bool:
    environment = {**os.environ, "MUTANT": str(number)}
    limited = ["timeout", "--kill-after=5", "120", *command]
    return not subprocess.run(limited, env=environment, capture_output=True, check=False).returncode


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path, help="where to make the copy")
    parser.add_argument("--count", type=int, default=100, help="how many to draw in each area")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    subprocess.check_call(["git", "clone", "--quiet", Path(__file__).parents[1], arguments.folder])
    os.chdir(arguments.folder)
    mutants = viable(sample(arguments.count, arguments.seed))
    subprocess.run(["cargo", "test", "--no-run"], capture_output=True, check=True)
    if not all(passes(command, None) for command in oracle_tests()):
        raise SystemExit("the tests fail with no mutant")
    for area in AREAS:
        own, survivors = [each for each in mutants if each.area == area], 0
        for each in own:
            commands = campaigns(each.file) if area == "passes" else oracle_tests()
            survives = all(passes(command, each.number) for command in commands)
            survivors += survives
            print(each.number, "SURVIVES" if survives else "caught", each.name, flush=True)
        print(f"{area}: {len(own) - survivors} of {len(own)} caught")


if __name__ == "__main__":
    main()
