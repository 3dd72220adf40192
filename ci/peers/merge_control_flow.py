"""Times tf-merge-control-flow against TensorFlow's on one cluster of about COUNT ops.

Both sides parse, run the pass and print; ours also starts a process. The run fails unless both
leave the same number of conditionals, and ours is at least five times as fast.

Usage: PASSFUZZ=path/to/passfuzz python merge_control_flow.py COUNT
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import tensorflow as tf

PASS = "tf-merge-control-flow"
LEAST_SPEEDUP = 5
OPS_PER_ROUND = 6
RUN_LENGTH = 10


def workload(ops: int) -> str:
    """Runs of mergeable conditionals. An op that must stay between two of them ends each run."""
    lines = []
    value = "%x"
    for index in range(ops // OPS_PER_ROUND):
        lines += [
            f'%if{index} = "tf.IfRegion"(%p) ({{',
            f'  %n = "tf.Neg"({value}) : (!t) -> !t',
            '  "tf.Yield"(%n) : (!t) -> ()',
            f'}}, {{ "tf.Yield"({value}) : (!t) -> () }})',
            "  {is_stateless = true} : (tensor<i1>) -> !t",
            f'%abs{index} = "tf.Abs"(%if{index}) : (!t) -> !t',
            f'"tf.AssignVariableOp"(%v, %abs{index}) : (!var, !t) -> ()',
        ]
        value = f"%abs{index}" if (index + 1) % RUN_LENGTH == 0 else f"%if{index}"
    return "\n".join(
        [
            "!t = tensor<i32>",
            "!var = tensor<!tf_type.resource<tensor<i32>>>",
            "func.func @main(%p: tensor<i1>, %x: !t, %v: !var) -> !t {",
            '%r = "tf_device.cluster"() ({',
            *lines,
            f"tf_device.return {value} : !t",
            "}) : () -> !t",
            "return %r : !t }",
        ]
    )


def ours(module: str) -> str:
    command = [os.environ["PASSFUZZ"], "opt", f"--{PASS}"]
    done = subprocess.run(command, input=module, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout


def theirs(module: str) -> str:
    return str(tf.mlir.experimental.run_pass_pipeline(module, PASS))


def measure(compiler: Callable[[str], str], module: str) -> tuple[float, int]:
    """The best of three times, and how many conditionals are left."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        output = compiler(module)
        times.append(time.perf_counter() - start)
    return min(times), output.count("tf.IfRegion")


def main() -> int:
    module = workload(int(sys.argv[1]))
    before = module.count("tf.IfRegion")
    our_time, our_count = measure(ours, module)
    their_time, their_count = measure(theirs, module)
    speedup = their_time / our_time
    print(f"passfuzz:   {our_time:.3f} s, {before} conditionals to {our_count}")
    print(f"TensorFlow: {their_time:.3f} s, {before} conditionals to {their_count}")
    print(f"{speedup:.1f} times as fast")
    return int(not (our_count == their_count < before and speedup >= LEAST_SPEEDUP))


if __name__ == "__main__":
    sys.exit(main())
