"""Times tf-move-transposes against TensorFlow's on a function of about COUNT ops.

Each side reads the text, runs the pass and prints; ours starts a process too. The run fails unless
both leave the same number of transposes in use, and ours is at least five times as fast.

Usage: PASSFUZZ=path/to/passfuzz python move_transposes.py COUNT
"""

import os
import re
import subprocess
import sys
import timeit
from collections.abc import Callable

import tensorflow as tf

NHWC, NCHW = "tensor<1x2x3x4xf32>", "tensor<1x4x2x3xf32>"
OPS_PER_LAYER = 7


def layer(n: int) -> str:
    """Elementwise ops in NCHW between two transposes, as layout assignment leaves them."""
    axes = "tensor<4xi64>"
    return f"""
  %there{n} = "tf.Const"() {{value = dense<[0, 3, 1, 2]> : {axes}}} : () -> {axes}
  %t{n} = "tf.Transpose"(%x{n}, %there{n}) : ({NHWC}, {axes}) -> {NCHW}
  %r{n} = "tf.Relu"(%t{n}) : ({NCHW}) -> {NCHW}
  %s{n} = "tf.AddV2"(%r{n}, %r{n}) : ({NCHW}, {NCHW}) -> {NCHW}
  %h{n} = "tf.Tanh"(%s{n}) : ({NCHW}) -> {NCHW}
  %back{n} = "tf.Const"() {{value = dense<[0, 2, 3, 1]> : {axes}}} : () -> {axes}
  %x{n + 1} = "tf.Transpose"(%h{n}, %back{n}) : ({NCHW}, {axes}) -> {NHWC}"""


def needed_transposes(module: str) -> int:
    """How many transposes the function's result depends on."""
    needed: set[str] = set()
    count = 0
    for line in reversed(module.splitlines()):
        values = re.findall(r"%\w+", line)
        if "return" in line or values and values[0] in needed:
            needed.update(values)
            count += "tf.Transpose" in line
    return count


def race(module: str, direction: str) -> bool:
    pipeline = f"func.func(tf-move-transposes{{direction={direction}}})"
    command = [os.environ["PASSFUZZ"], "opt", f"--pass-pipeline={pipeline}"]
    compilers: list[Callable[[], str]] = [
        lambda: subprocess.check_output(command, input=module, text=True),
        lambda: tf.mlir.experimental.run_pass_pipeline(module, pipeline),
    ]
    left = [needed_transposes(compiler()) for compiler in compilers]
    ours, theirs = (min(timeit.repeat(each, number=1, repeat=5)) for each in compilers)
    print(
        f"{direction}: passfuzz {ours:.3f} s, TensorFlow {theirs:.3f} s, "
        f"{theirs / ours:.1f} times as fast; transposes left: {left}"
    )
    return left[0] == left[1] < needed_transposes(module) and theirs >= 5 * ours


def main() -> int:
    layers = int(sys.argv[1]) // OPS_PER_LAYER
    body = "".join(map(layer, range(layers)))
    module = f"func.func @main(%x0: {NHWC}) -> {NHWC} {{{body}\n  return %x{layers} : {NHWC}\n}}"
    outcomes = [race(module, direction) for direction in ("begin", "end")]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
