"""Times tf-executor-island-coarsening against TensorFlow's on a graph of COUNT islands.

Both sides parse, run the pass and print; ours also starts a process. The run fails unless ours
leaves no more islands than TensorFlow's, and is at least five times as fast.

Usage: PASSFUZZ=path/to/passfuzz python island_coarsening.py COUNT
"""

import os
import random
import subprocess
import sys
import timeit
from functools import partial

import tensorflow as tf

PIPELINE = "func.func(tf-executor-island-coarsening)"
WINDOW = 16


def workload(count: int) -> str:
    """Each island uses two recent ones. Every tenth is a write that waits for the write before."""
    choices, values, written, lines = random.Random(0), ["%x"], "", []
    for index in range(count):
        first, second = values[-1], choices.choice(values[-WINDOW:])
        if index % 10 == 9:
            op = f'"tf.AssignAddVariableOp"(%v, {first}) : (!var, !t) -> ()'
            lines.append(f"%w{index} = tf_executor.island({written}) wraps {op}")
            written = f"%w{index}"
        else:
            op = f'"tf.AddV2"({first}, {second}) : (!t, !t) -> !t'
            lines.append(f"%n{index}:2 = tf_executor.island wraps {op}")
            values.append(f"%n{index}#0")
    nodes = "\n".join(lines)
    return f"""!t = tensor<i32>
!var = tensor<!tf_type.resource<!t>>
func.func @main(%x: !t, %v: !var) -> !t {{
%r = tf_executor.graph {{
{nodes}
tf_executor.fetch {values[-1]}, {written} : !t, !tf_executor.control
}}
return %r : !t
}}"""


def main() -> int:
    module = workload(int(sys.argv[1]))
    command = [os.environ["PASSFUZZ"], "opt", f"--pass-pipeline={PIPELINE}"]
    ours = partial(subprocess.check_output, command, input=module, text=True)
    theirs = partial(tf.mlir.experimental.run_pass_pipeline, module, PIPELINE)
    seconds, islands = [], []
    for name, compiler in (("passfuzz", ours), ("TensorFlow", theirs)):
        islands.append(compiler().count("tf_executor.island"))
        seconds.append(min(timeit.repeat(compiler, number=1, repeat=3)))
        print(f"{name}: {seconds[-1]:.3f} s, {islands[-1]} islands left")
    print(f"{seconds[1] / seconds[0]:.1f} times as fast")
    return int(not (0 < islands[0] <= islands[1] and seconds[1] >= 5 * seconds[0]))


if __name__ == "__main__":
    sys.exit(main())
