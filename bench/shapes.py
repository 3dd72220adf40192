"""Large programs made of copies of a unit, in the shapes that make algorithms quadratic."""

import re
from collections.abc import Callable
from string import Template

from units import Unit

DEVICES = ", ".join(
    f'"/job:w/replica:0/task:0/device:{name}:0"' for name in ("CPU", "TPU_SYSTEM", "TPU")
)
PARAMETERS = "(%x: !t, %p: !p, %v: !v) -> !t"

# The lines of `@main`, the value that it returns, and other functions.
Parts = tuple[str, str, str]


def fill(template: str, **values: object) -> str:
    return Template(template).substitute(values)


def scoped(unit: Unit, body: str, inner: str, outer: str) -> tuple[str, str]:
    """`body` in the op that its dialect needs around it, and the name of its result out there."""
    scope = unit.dialect.scope
    return (fill(scope, body=body, x=inner, y=outer), outer) if scope else (body, inner)


def one_copy(unit: Unit, n: int, value: str) -> tuple[str, str]:
    return scoped(unit, fill(unit.body, n=n, x=value, y=f"%y{n}"), f"%y{n}", f"%scope{n}")


def chain(unit: Unit, count: int) -> Parts:
    lines = (fill(unit.body, n=n, x=f"%y{n - 1}" if n else "%x", y=f"%y{n}") for n in range(count))
    return *scoped(unit, "\n".join(lines), f"%y{count - 1}", "%scope"), ""


def side_by_side(unit: Unit, inputs: list[str], lines: list[str]) -> Parts:
    """A copy for each input, and only then the ops that join their results."""
    lines += (fill(unit.body, n=n, x=value, y=f"%y{n}") for n, value in enumerate(inputs))
    joined = "%y0"
    for n in range(1, len(inputs)):
        lines.append(fill(unit.dialect.join, n=n, x=joined, z=f"%y{n}", y=f"%all{n}"))
        joined = f"%all{n}"
    return *scoped(unit, "\n".join(lines), joined, "%scope"), ""


def wide(unit: Unit, count: int) -> Parts:
    seeds = [fill(unit.dialect.seed, n=n, y=f"%seed{n}") for n in range(count)]
    return side_by_side(unit, [f"%seed{n}" for n in range(count)], seeds)


def many_uses(unit: Unit, count: int) -> Parts:
    return side_by_side(unit, ["%x"] * count, [])


def many_blocks(unit: Unit, count: int) -> Parts:
    """Each block may skip the next, and may leave for the last."""
    is_scalar = unit.dialect.condition_type == "i1"
    lines = [] if is_scalar else ["%decided = tensor.extract %p[] : !p"]
    condition, value = "%p" if is_scalar else "%decided", "%x"
    for n in range(count):
        body, result = one_copy(unit, n, value)
        other = min(n + 1, count - 1) if n % 2 else count - 1
        lines += [
            body,
            f"cf.cond_br {condition}, ^b{n}({result} : !t), ^b{other}({value} : !t)",
            f"^b{n}(%passed{n}: !t):",
        ]
        value = f"%passed{n}"
    return "\n".join(lines), value, ""


def many_functions(unit: Unit, count: int) -> Parts:
    calls, functions, value = [], [], "%x"
    for n in range(count):
        body, result = one_copy(unit, n, "%x")
        functions.append(f"func.func private @f{n}{PARAMETERS} {{\n{body}\nreturn {result} : !t }}")
        calls.append(f"%r{n} = call @f{n}({value}, %p, %v) : (!t, !p, !v) -> !t")
        value = f"%r{n}"
    return "\n".join(calls), value, "\n".join(functions)


Shape = Callable[[Unit, int], Parts]


def shapes_of(unit: Unit) -> list[Shape]:
    return [chain, *([] if unit.is_serial else [wide, many_uses]), many_blocks, many_functions]


def program(unit: Unit, shape: Shape, ops: int) -> str:
    """About `ops` ops, where an island and what it wraps count as one."""
    count = ops // len(
        re.findall(r'^[%$"]|^scf|^return', unit.body + "\n" + unit.own, re.MULTILINE)
    )
    body, result, functions = shape(unit, count)
    own = "\n".join(fill(unit.own, n=n) for n in range(count if unit.own else 0))
    return f"""!t = {unit.dialect.value_type}
!p = {unit.dialect.condition_type}
!v = tensor<!tf_type.resource<tensor<i32>>>
module attributes {{tf.devices = [{DEVICES}]}} {{
func.func @main{PARAMETERS} {{
{body}
return {result} : !t }}
{functions}
{unit.shared}
{own}
}}
"""
