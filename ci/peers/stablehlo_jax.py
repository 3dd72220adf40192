"""Runs programs that JAX lowers to StableHLO, and compares with JAX's own results.

Usage: stablehlo_jax.py COUNT, the number of random inputs for each program. Needs jax.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from stablehlo_results import arg_flags, judge, passfuzz

ELEMENTS = {
    "float32": "f32",
    "int32": "i32",
    "uint32": "ui32",
    "int8": "i8",
    "bool": "i1",
}
Shapes = Sequence[tuple[int, ...]]


def mlp(x: Array, hidden: Array, bias: Array, output: Array) -> Array:
    return jax.nn.log_softmax(jnp.tanh(jax.nn.relu(x @ hidden + bias) @ output))


def convolution(image: Array, first: Array, second: Array) -> Array:
    layout = ("NHWC", "HWIO", "NHWC")
    x = jax.nn.relu(lax.conv_general_dilated(image, first, (1, 1), "SAME", None, None, layout))
    x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
    x = lax.conv_general_dilated(x, second, (2, 1), "SAME", None, (1, 2), layout, 2)
    return x.mean(axis=(1, 2))


def attention(query: Array, key: Array, value: Array) -> Array:
    scores = jnp.einsum("bhqd,bhkd->bhqk", query, key) / np.sqrt(query.shape[-1])
    visible = jnp.tril(jnp.ones(scores.shape[-2:], dtype=bool))
    return jax.nn.softmax(jnp.where(visible, scores, -1e9)) @ value


def scan(steps: Array, weights: Array) -> tuple[Array, Array]:
    def step(state: Array, row: Array) -> tuple[Array, Array]:
        return jax.nn.sigmoid(state @ weights + row), state.sum()

    carry, outputs = lax.scan(step, jnp.zeros(steps.shape[1]), steps)
    return carry, outputs


def scalar_loop(x: Array) -> Any:
    def step(i: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        total, bits = state
        return jnp.where(i % 3 == 0, total + x[0], total * 0.5), (bits * 31 + i) ^ (bits >> 3)

    return lax.fori_loop(0, 100 * len(x), step, (jnp.float32(0), jnp.int32(1)))


def gradient(image: Array, first: Array, second: Array) -> Any:
    return jax.grad(lambda *inputs: convolution(*inputs).sum(), (0, 1, 2))(image, first, second)


def indexing(x: Array, y: Array) -> Any:
    order = jnp.argsort(y)
    corner = lax.dynamic_slice(x, (order[0], order[1]), (2, 2))
    return (
        x[order],
        x.at[order // 2].max(x),
        jnp.take_along_axis(x, jnp.argmax(x, axis=1, keepdims=True), axis=1),
        lax.dynamic_update_slice(x, corner, (order[2], order[3])),
        jnp.pad(jnp.cumsum(x, axis=0)[::-2, 1:].T, 1),
        lax.switch(order[0], [jnp.sin, jnp.abs, jnp.floor], x),
        (x * 20).astype(jnp.int8) >> 1,
        lax.bitcast_convert_type(x, jnp.uint32) % 7,
        jnp.sort(x) > jnp.median(x),
    )


def programs(n: int) -> list[tuple[Callable[..., Any], Shapes]]:
    """Each program with the shapes of its arguments, which grow with `n`."""
    images: Shapes = [(2, 2 * n, 2 * n, 3), (3, 3, 3, 4), (2, 2, 2, 6)]
    return [
        (scalar_loop, [(n,)]),
        (mlp, [(n, 2 * n), (2 * n, 4 * n), (4 * n,), (4 * n, n)]),
        (convolution, images),
        (attention, [(2, 2, n, 2 * n)] * 3),
        (scan, [(n, 2 * n), (2 * n, 2 * n)]),
        (gradient, images),
        (indexing, [(2 * n, n), (2 * n,)]),
    ]


def literal(value: Any) -> str:
    array = np.asarray(value)
    ty = "".join(f"{size}x" for size in array.shape) + ELEMENTS[array.dtype.name]
    if array.dtype == bool:
        return f"dense<{str(array.tolist()).lower()}> : tensor<{ty}>"
    return f'dense<"0x{array.tobytes().hex()}"> : tensor<{ty}>'


def random_inputs(shapes: Shapes, seed: int) -> list[Any]:
    generator = np.random.default_rng(seed)
    return [generator.uniform(-1, 1, shape).astype(np.float32) for shape in shapes]


def is_near(printed: str, expected: Any) -> bool:
    numbers = printed[len("dense<") : printed.index("> :")].replace("true", "1")
    flat = numbers.replace("false", "0").replace("[", "").replace("]", "").split(",")
    return bool(np.allclose(np.array(flat, dtype=float), np.ravel(expected), 1e-4, 1e-5))


def compare(function: Callable[..., Any], inputs: list[Any], program: Path) -> tuple[str, str]:
    """JAX's results must be possible ones, and also near those that `run` prints."""
    program.write_text(jax.jit(function).lower(*inputs).as_text())
    arguments, expected = (
        list(map(literal, inputs)),
        jax.tree.leaves(jax.jit(function)(*inputs)),
    )
    ran = passfuzz("run", program, *arg_flags(arguments))
    printed = ran.stdout.splitlines()
    if len(printed) != len(expected) or not all(map(is_near, printed, expected)):
        return "disagree", ran.stdout + ran.stderr
    return judge(program, arguments, list(map(literal, expected)))


def agreement(count: int, program: Path) -> int:
    failed = count == 0
    for function, shapes in programs(4):
        outcomes: Counter[str] = Counter()
        for seed in range(count):
            outcome, report = compare(function, random_inputs(shapes, seed), program)
            outcomes[outcome] += 1
            if outcome == "disagree":
                print(f"{function.__name__} on input {seed}:\n{report}")
        print(f"{function.__name__}: {dict(outcomes)}")
        failed |= outcomes["disagree"] > 0 or outcomes["agree"] == 0
    return int(failed)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        return agreement(int(sys.argv[1]), Path(folder) / "program.mlir")


if __name__ == "__main__":
    sys.exit(main())
