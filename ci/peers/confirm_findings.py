"""Confirms the bugs in corpus/upstream without our interpreter: `confirm_findings.py [FILE...]`.

A finding's program and what its compiler makes of it are run on the finding's input, and must differ.
Scalar programs go to mlir-runner, StableHLO to its reference interpreter, and `tf` ops one by one to
TensorFlow's kernels. Without arguments it takes the files that name this script.

Run it with TensorFlow's Python. JAX_PYTHON is one that has jax; the compilers are on the PATH.
"""

import ast
import inspect
import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

import mlir_runner
import numpy as np
import tensorflow as tf
from graph_defs import ANONYMOUS, Op, parse_op, shape_of
from scalar_programs import PASSFUZZ, output
from tensorflow.python.framework import op_def_registry

HERE = Path(__file__).parent
DTYPES = {"i1": tf.bool, "i8": tf.int8, "i32": tf.int32, "i64": tf.int64, "f32": tf.float32}
FAILS = "fails"


def dtype_of(ty: str) -> Any:
    return DTYPES[re.findall(r"[if]\d+", ty)[-1]]


def array_of(literal: str) -> Any:
    """The array that `dense<...> : TYPE` stands for."""
    elements, ty = re.findall(r"dense<([^>]*)> : (tensor<[^>]*>)", literal)[0]
    # JSON reads the names of the floats that MLIR writes as bits.
    elements = re.sub(
        r"0x\w{8}", lambda bits: json.dumps(float(np.uint32(int(bits[0], 16)).view("f4"))), elements
    )
    return np.broadcast_to(
        np.array(json.loads(elements), dtype_of(ty).as_numpy_dtype), shape_of(ty)
    )


def run_scalars(text: str, arguments: list[str]) -> str:
    """The words that mlir-runner gives. Poison only shows once LLVM has optimised with it."""
    program = mlir_runner.functions_of(output([PASSFUZZ, "opt"], text), "p_")
    case = mlir_runner.wrap(0, program, "@p_main", arguments)
    levels = [mlir_runner.execute([case], level).get(0, FAILS) for level in ("-O0", "-O3")]
    return str(levels[0]) if levels[0] == levels[1] else f"{levels[0]}, and {levels[1]} at -O3"


def run_stablehlo(text: str, arguments: list[str]) -> str:
    code = "import sys; from stablehlo_reference import evaluate as e"
    code += "; print(*e(sys.stdin.read(), sys.argv[1:]), sep='\\n')"
    command = ["env", f"PYTHONPATH={HERE}", os.environ["JAX_PYTHON"], "-c", code, *arguments]
    return str([array_of(line).tolist() for line in output(command, text).splitlines()])


def run_kernel(op: Op, inputs: list[Any]) -> list[Any]:
    name = op.name.removeprefix("tf.")
    kernel = getattr(tf.raw_ops, name)
    keywords = dict(zip(inspect.signature(kernel).parameters, inputs, strict=False))
    for attr in op_def_registry.get(name).attr:
        if found := re.search(rf'\b{attr.name} = (\[[^]]*\]|"[^"]*"|[-\w.+]+)', op.text):
            keywords[attr.name] = ast.literal_eval(
                found[1].replace("true", "1").replace("false", "0")
            )
            if attr.type == "bool":
                keywords[attr.name] = bool(keywords[attr.name])
        elif attr.name == "DstT" or (name, attr.name) == ("ReadVariableOp", "dtype"):
            keywords[attr.name] = dtype_of(op.outputs[0])
    results = kernel(**keywords)
    return list(results) if len(op.results) > 1 else [results][: len(op.results)]


def run_block(owner: Op, values: dict[str, Any], functions: dict[str, Op]) -> list[Any]:
    """Runs the one block of `owner`, and gives the operands of its terminator."""

    def call(name: str, inputs: list[Any]) -> list[Any]:
        names = [value for value, _ in functions[name].arguments]
        return run_block(functions[name], dict(zip(names, inputs, strict=True)), functions)

    for op in owner.body[:-1]:
        inputs = [values[operand] for operand in op.operands]
        if op.name in ("tf.Const", "arith.constant"):
            results = [array_of(op.text)]
        elif op.name == "tf.MlirLocalVarOp":
            dtype = dtype_of(op.outputs[0])
            results = [tf.raw_ops.VarHandleOp(dtype=dtype, shape=None, shared_name=ANONYMOUS)]
        elif op.name == "tf_device.launch":
            results = run_block(op, values, functions)
        elif op.name == "tf.Case":
            results = call(re.findall(r"@(\w+)", op.text)[int(inputs[0])], inputs[1:])
        elif op.name in ("tf.LegacyCall", "tf.PartitionedCall"):
            results = call(op.attr("f"), inputs)
        else:
            results = run_kernel(op, inputs)
        values.update(zip(op.results, results, strict=True))
    return [values[operand] for operand in owner.body[-1].operands]


def run_tensorflow(text: str, arguments: list[str]) -> str:
    """The results, and then what the variables among the arguments hold."""
    generic = output([PASSFUZZ, "opt", "--mlir-print-op-generic"], text)
    lines = (line.strip() for line in generic.splitlines())
    functions = {f.attr("sym_name"): f for f in parse_op(next(lines), lines).body}
    values, variables = {}, []
    for (value, ty), literal in zip(functions["main"].arguments, arguments, strict=True):
        values[value] = array_of(literal)
        if "resource" in ty:
            variables.append(tf.Variable(values[value]))
            values[value] = variables[-1].handle
    try:
        results = run_block(functions["main"], values, functions)
    except tf.errors.OpError as error:
        return f"{FAILS}: {error.message[:160]}"
    return str([np.asarray(result).tolist() for result in results + variables])


def behaviour(text: str, arguments: list[str]) -> str:
    text = re.sub(r"^//.*\n", "", text, flags=re.MULTILINE)
    if "stablehlo." in text:
        return run_stablehlo(text, arguments)
    return (run_tensorflow if "tensor<" in text else run_scalars)(text, arguments)


def confirm(path: Path) -> bool:
    text = path.read_text()

    def header(key: str) -> list[str]:
        return re.findall(rf"^// {key}: (.*)$", text, flags=re.MULTILINE)

    if tool := header("tool"):
        compiled = output(shlex.split(tool[0]), text)
    else:
        pipeline = f"{header('tensorflow')[0]},hlo-legalize-to-stablehlo"
        compiled = tf.mlir.experimental.run_pass_pipeline(text, pipeline)
    before, after = (behaviour(program, header("argument")) for program in (text, compiled))
    is_confirmed = before != after and FAILS not in before
    print(f"{path.stem}: {'confirmed' if is_confirmed else 'NOT CONFIRMED'}")
    print(f"  before: {before}\n  after:  {after}", flush=True)
    return is_confirmed


def main() -> int:
    corpus = sorted((HERE.parent.parent / "corpus/upstream").glob("*/*.mlir"))
    named = [path for path in corpus if Path(__file__).name in path.read_text()]
    outcomes = [confirm(path) for path in list(map(Path, sys.argv[1:])) or named]
    print(f"{sum(outcomes)} of {len(outcomes)} confirmed")
    return int(not outcomes or not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
