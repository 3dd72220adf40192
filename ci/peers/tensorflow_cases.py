"""Random uses of each `tf` op, built at once as a TensorFlow graph and as MLIR text."""

import inspect
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.ops.gen_xla_ops import xla_dynamic_update_slice

TYPES = {
    tf.bool: "i1",
    tf.int8: "i8",
    tf.uint8: "ui8",
    tf.int16: "i16",
    tf.int32: "i32",
    tf.int64: "i64",
    tf.float16: "f16",
    tf.bfloat16: "bf16",
    tf.float32: "f32",
    tf.float64: "f64",
    tf.resource: "!tf_type.resource",
}
FLOATS = [tf.float32, tf.float32, tf.float64, tf.float16, tf.bfloat16]
WIDE = [*FLOATS, tf.int32, tf.int32, tf.int64]
NUMBERS = [*WIDE, tf.int8, tf.uint8, tf.int16]
ANY = [*NUMBERS, tf.bool]
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 0.5, 1.5, -2.5, 1e-40, 6e4, 0.1]


def type_text(shape: Sequence[int], dtype: Any) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{TYPES[dtype]}>"


def literal(value: Any) -> str:
    array = np.asarray(value)
    data = f'"0x{array.tobytes().hex()}"' if array.size else ""
    if array.dtype == bool and array.size:
        data = str(array.tolist()).lower()
    return f"dense<{data}> : {type_text(array.shape, tf.as_dtype(array.dtype))}"


def constant(name: str, value: Any) -> str:
    ty = literal(value).split(" : ")[1]
    return f'{name} = "tf.Const"() {{value = {literal(value)}}} : () -> {ty}'


def attribute(value: Any) -> str:
    if isinstance(value, tf.DType):
        return TYPES[value]
    if isinstance(value, tf.TensorShape):
        sizes = "*" if value.rank is None else "x".join(map(str, value.as_list()))
        return f"#tf_type.shape<{sizes.replace('None', '?')}>"
    if isinstance(value, float):
        return f"{value:e} : f32"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


class Case:
    """A straight-line program. Its data is fed, so that only the kernels judge it."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.feeds: dict[Any, Any] = {}
        self.names: dict[Any, tuple[str, str]] = {}
        self.lines: list[str] = []
        self.results: list[Any] = []
        self.ops: list[Any] = []

    def pick(self, *options: Any) -> Any:
        return self.random.choice(options)

    def between(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def shape(self, least_rank: int = 0, most_rank: int = 3) -> list[int]:
        rank = self.between(least_rank, most_rank)
        return [self.pick(0, *[1, 2, 2, 3] * 6) for _ in range(rank)]

    def axis(self, rank: int) -> int:
        return self.between(-rank, max(rank - 1, 0))

    def data(self, shape: Sequence[int], dtype: Any, tame: bool = False) -> Any:
        """Small whole numbers, any moderate ones, or the limits of the type."""
        style = self.between(0, 1 if tame else 2)

        def number() -> Any:
            if style == 0 or dtype.is_bool or (style == 1 and dtype.is_integer):
                return self.between(0, 1) if dtype.is_bool else self.between(-4, 6)
            if dtype.is_integer:
                return self.pick(dtype.min, dtype.max, dtype.max - 1, -1, 2, 7)
            moderate = self.random.uniform(-8, 8)
            return self.pick(moderate, *SPECIAL) if style == 2 else moderate

        numbers = np.array([number() for _ in range(int(np.prod(shape)))])
        with np.errstate(all="ignore"):
            return self.given(numbers.astype(dtype.as_numpy_dtype).reshape(shape))

    def given(self, array: Any) -> Any:
        tensor = tf.compat.v1.placeholder(array.dtype)
        name = f"%c{len(self.feeds)}"
        self.feeds[tensor] = array
        self.names[tensor] = name, type_text(array.shape, tensor.dtype)
        self.lines.append(constant(name, array))
        return tensor

    def ints(self, values: Any, dtype: Any = np.int32) -> Any:
        return self.given(np.array(values, dtype))

    def step(self, name: str, *inputs: Any, **attributes: Any) -> Any:
        """Adds an op after all earlier ones. An input may be a list."""
        make = getattr(tf.raw_ops, name, xla_dynamic_update_slice)
        with tf.control_dependencies(self.ops[-1:]):
            made = make(**dict(zip(inspect.signature(make).parameters, inputs)), **attributes)
        first = tf.nest.flatten(made)[0]
        op = first if isinstance(first, tf.Operation) else first.op
        base = f"%{len(self.ops)}"
        self.ops.append(op)
        for index, output in enumerate(op.outputs):
            self.names[output] = f"{base}#{index}", f"tensor<*x{TYPES[output.dtype]}>"
        operands, types = self.spell(op.inputs)
        spelled = ", ".join(f"{key} = {attribute(v)}" for key, v in attributes.items())
        self.lines.append(
            (f"{base}:{len(op.outputs)} = " if op.outputs else "")
            + f'"tf.{name}"({operands}) {{{spelled}}}'
            + f" : ({types}) -> ({self.spell(op.outputs)[1]})"
        )
        return op.outputs

    def show(self, name: str, *inputs: Any, **attributes: Any) -> None:
        """Adds an op whose results are compared."""
        self.results += self.step(name, *inputs, **attributes)

    def spell(self, tensors: Sequence[Any]) -> tuple[str, str]:
        names, types = ([self.names[t][part] for t in tensors] for part in (0, 1))
        return ", ".join(names), ", ".join(types)

    def text(self) -> str:
        names, types = self.spell(self.results)
        body = "\n  ".join([*self.lines, f"return {names} : {types}"])
        return f"func.func @main() -> ({types}) {{\n  {body}\n}}\n"


def elementwise(dtypes: list[Any], count: int, c: Case, name: str) -> None:
    dtype, shape = c.pick(*dtypes), c.shape()

    def operand() -> Any:
        narrowed = [c.pick(1, size, size) for size in shape[c.pick(0, 0, 1) :]]
        return c.data(narrowed if count > 1 else shape, dtype)

    c.show(name, *[operand() for _ in range(count)])


def reduction(dtypes: list[Any], c: Case, name: str) -> None:
    shape = c.shape(1)
    axes = [c.axis(len(shape)) for _ in range(c.between(0, len(shape)))]
    x = c.data(shape, c.pick(*dtypes))
    c.show(name, x, c.ints(axes), keep_dims=c.pick(False, True))


def several(c: Case, name: str) -> None:
    shape, dtype = c.shape(name == "ConcatV2"), c.pick(*WIDE)
    parts = [c.data(shape, dtype) for _ in range(c.between(2, 4))]
    if name == "ConcatV2":
        c.show(name, parts, c.ints(c.axis(len(shape))))
    else:
        c.show(name, parts, **{"axis": c.axis(len(shape) + 1)} if name == "Pack" else {})


def select(c: Case, name: str) -> None:
    shape, dtype = c.shape(), c.pick(*ANY)
    condition = c.data(c.pick(shape, shape[:1], shape[1:], []), tf.bool)
    c.show(name, condition, c.data(shape, dtype), c.data(shape, dtype))


def moving(c: Case, name: str) -> None:
    """The ops that take a tensor and lists of integers, which are sometimes out of range."""
    shape, dtype = c.shape(name not in ("Reshape", "ExpandDims")), c.pick(*WIDE)
    x, rank = c.data(shape, dtype), len(shape)
    if name == "Reshape":
        sizes = [*c.random.sample(shape, rank), c.pick(1, 1, -1)]
        sizes[0] = c.pick(sizes[0], -1) if sizes[-1] == 1 else sizes[0]
        c.show(name, x, c.ints(sizes))
    elif name == "ExpandDims":
        c.show(name, x, c.ints(c.axis(rank + 1)))
    elif name == "Squeeze":
        c.show(name, x, axis=c.pick([], [c.axis(rank)]))
        c.lines[-1] = c.lines[-1].replace("axis", "squeeze_dims")
    elif name == "Transpose":
        c.show(name, x, c.ints(c.random.sample(range(rank), rank), np.int64))
    elif name == "BroadcastTo":
        c.show(name, x, c.ints([2, *(3 if size == 1 else size for size in shape)]))
    elif name == "Tile":
        c.show(name, x, c.ints([c.between(0, 3) for _ in shape]))
    elif name in ("Pad", "PadV2"):
        amounts = c.ints([[c.between(0, 2), c.between(0, 1)] for _ in shape])
        c.show(name, x, amounts, *[c.data([], dtype)][: name == "PadV2"])
    elif name == "Unpack":
        axis = c.axis(rank)
        c.show(name, x, num=max(shape[axis], 1), axis=axis)
    elif name == "Slice":
        starts = [c.between(0, 1) for _ in shape]
        c.show(name, x, c.ints(starts), c.ints([c.pick(-1, -1, 1, 1, 2) for _ in shape]))
    else:
        update = c.data([c.between(min(size, 1), size) for size in shape], dtype)
        c.show(name, x, update, c.ints([c.between(-1, 3) for _ in shape]))


def strided_slice(c: Case, name: str) -> None:
    shape = c.shape(1, 4)
    entries = c.between(1, len(shape))
    bounds = [c.ints([c.between(-4, 4) for _ in range(entries)]) for _ in range(2)]
    steps = c.ints([c.pick(1, 1, 1, 2, -1, -2) for _ in range(entries)])
    masks = {f"{m}_mask": c.between(0, 2**entries - 1) for m in ("begin", "end")}
    for mask in ("ellipsis", "new_axis", "shrink_axis"):
        masks[f"{mask}_mask"] = c.pick(0, 0, 1 << c.between(0, entries - 1))
    c.show(name, c.data(shape, c.pick(*WIDE)), *bounds, steps, **masks)


def gather(c: Case, name: str) -> None:
    shape = [max(size, 1) for size in c.shape(1)]
    axis = c.between(0, len(shape) - 1)
    batch = c.between(0, axis)
    sizes = shape[:batch] + c.shape(0, 2)
    picks = [c.between(0, shape[axis] - 1) for _ in range(int(np.prod(sizes)))]
    x, indices = c.data(shape, c.pick(*ANY)), c.ints(np.reshape(picks, sizes))
    c.show(name, x, indices, c.ints(axis - c.pick(0, len(shape))), batch_dims=batch)


def making(c: Case, name: str) -> None:
    if name == "Fill":
        c.show(name, c.ints(c.shape()), c.data([], c.pick(*ANY)))
    elif name == "Range":
        dtype = c.pick(tf.int32, tf.int64, tf.float32, tf.float64)
        c.show(name, *[c.data([], dtype, tame=True) for _ in range(3)])
    elif name == "Cast":
        c.show(name, c.data(c.shape(), c.pick(*ANY)), DstT=c.pick(*ANY))
    else:
        formats = c.random.sample(["NHWC", "NCHW", "HWNC"], 2)
        sizes = c.data(c.pick([4], [4, 2], [2]), tf.int32)
        c.show(name, sizes, src_format=formats[0], dst_format=formats[1])


def product(c: Case, name: str) -> None:
    dtype, flips = c.pick(*WIDE), [c.pick(False, True) for _ in range(2)]
    m, k, n = c.shape(3, 3)
    stack = [] if name == "MatMul" else c.shape(0, 2)
    x = c.data(stack + ([k, m] if flips[0] else [m, k]), dtype)
    y = c.data(stack[c.pick(0, 1) :] + ([n, k] if flips[1] else [k, n]), dtype)
    flags = ["transpose_a", "transpose_b"] if name == "MatMul" else ["adj_x", "adj_y"]
    c.show(name, x, y, **dict(zip(flags, flips)))


def bias_add(c: Case, name: str) -> None:
    shape, dtype, layout = c.shape(2, 4), c.pick(*WIDE), c.pick("NHWC", "NCHW")
    bias = c.data([shape[-1 if layout == "NHWC" else 1]], dtype)
    c.show(name, c.data(shape, dtype), bias, data_format=layout)


def window(c: Case, name: str) -> None:
    image = [c.between(1, 2), c.between(3, 5), c.between(3, 5), c.between(1, 2)]
    sizes, steps = ([c.between(1, most) for _ in range(2)] for most in (3, 2))
    dilation = c.pick(1, 2) if name == "Conv2D" and max(sizes) < 3 else 1
    padding = c.pick("SAME", "VALID", "VALID" if name == "AvgPool" else "EXPLICIT")
    attributes: dict[str, Any] = {"strides": [1, *steps, 1], "padding": padding}
    edges = [c.between(0, size - 1) * (padding == "EXPLICIT") for size in sizes for _ in "lh"]
    if padding == "EXPLICIT":
        attributes["explicit_paddings"] = [0, 0, *edges, 0, 0]
    floats = partial(c.data, dtype=tf.float32, tame=True)
    if name.endswith("Pool"):
        c.show(name, floats(image), ksize=[1, *sizes, 1], **attributes)
        return
    kernel = [*sizes, image[3], c.between(1, 3)]
    spans = [1 if padding == "SAME" else sizes[i] - sum(edges[2 * i : 2 * i + 2]) for i in (0, 1)]
    output = [
        image[0],
        *((image[1 + i] - spans[i]) // steps[i] + 1 for i in (0, 1)),
        kernel[3],
    ]
    first = c.ints(image) if name.endswith("Input") else floats(image)
    second = c.ints(kernel) if name.endswith("Filter") else floats(kernel)
    gradient = [] if name == "Conv2D" else [floats(output)]
    c.show(name, first, second, *gradient, dilations=[1, dilation, 1, 1], **attributes)


def batch_norm(c: Case, name: str) -> None:
    shape = [c.between(1, 3) for _ in range(4)]
    attributes = {"is_training": c.pick(False, True), "epsilon": 0.125}
    floats = partial(c.data, dtype=tf.float32, tame=True)
    variance = c.step("Abs", floats(shape[3:]))[0]
    vectors = [floats(shape[3:]) for _ in range(3)]
    if "Grad" in name:
        inputs = [floats(shape), floats(shape), *vectors[:2], variance, vectors[2]]
    else:
        inputs = [floats(shape), *vectors, variance]
        attributes["exponential_avg_factor"] = c.pick(1.0, 0.25)
    c.results += c.step(name, *inputs, **attributes)[:3]


def variable(c: Case, name: str) -> None:
    shape, dtype = c.shape(), c.pick(*WIDE)

    def handle() -> Any:
        shared = c.pick(*"vvvvvw")
        unknown = tf.TensorShape(None)
        return c.step("VarHandleOp", dtype=dtype, shape=unknown, shared_name=shared)[0]

    c.step("AssignVariableOp", handle(), c.data(shape, dtype))
    c.step("NoOp")
    if name.startswith("Assign"):
        c.step(name, handle(), c.data(c.pick(*[shape] * 5, shape[1:]), dtype))
    c.show("ReadVariableOp", handle(), dtype=dtype)


def tensor_array(c: Case, name: str) -> None:
    """A few accesses of which `name` is one, which break the rules now and then."""
    size, dtype = c.between(2, 3), c.pick(tf.float32, tf.int32)
    shape = [c.between(1, 2) for _ in range(c.between(name[11:-2] in "ConcatSplit", 2))]
    handle, flow = c.step(
        "TensorArrayV3",
        c.ints(size),
        dtype=dtype,
        element_shape=tf.TensorShape(c.pick(shape, shape, shape, None)),
        dynamic_size=c.pick(False, False, True),
        clear_after_read=c.pick(False, False, True),
        identical_element_shapes=c.pick(False, True),
    )
    before = [c.pick("Write", "Write", "Scatter", "Read") for _ in range(c.between(0, 1))]
    after = [c.pick("Write", "Write", "Read", "Size") for _ in range(c.between(0, 2))]
    for kind in [*before, name[11:-2], *after, c.pick("Gather", "Gather", "Size")]:
        op, index = f"TensorArray{kind}V3", c.ints(c.pick(size, *list(range(size)) * 4))
        indices = c.random.sample(range(size), c.between(1, size))
        if kind == "Write":
            (flow,) = c.step(op, handle, index, c.data(shape, dtype), flow)
        elif kind == "Scatter":
            rows = c.data([len(indices), *shape], dtype)
            (flow,) = c.step(op, handle, c.ints(indices), rows, flow)
        elif kind == "Split":
            rows = c.data([size * shape[0], *shape[1:]], dtype)
            (flow,) = c.step(op, handle, rows, c.ints(shape[:1] * size, np.int64), flow)
        elif kind == "Grad":
            handle, flow = c.step(op, handle, flow, source="g")
        elif kind in ("Read", "Gather"):
            c.show(
                op,
                handle,
                index if kind == "Read" else c.ints(indices),
                flow,
                dtype=dtype,
            )
        elif kind == "Concat":
            c.show(op, handle, flow, dtype=dtype)
        elif kind == "Size":
            c.show(op, handle, flow)
    if name == "TensorArrayCloseV3":
        c.step(name, handle)


GROUPS: dict[str, Callable[[Case, str], None]] = {
    "Abs Neg Sign Square Round Relu Relu6": partial(elementwise, WIDE, 1),
    "Floor Ceil Tanh Sigmoid Exp Log Sqrt Rsqrt Softmax": partial(elementwise, FLOATS, 1),
    "Identity StopGradient ZerosLike OnesLike ToBool Shape Size Rank": partial(elementwise, ANY, 1),
    "Add AddV2 Sub Mul Div FloorDiv FloorMod Maximum Minimum": partial(elementwise, NUMBERS, 2),
    "Less LessEqual Greater GreaterEqual Equal NotEqual": partial(elementwise, NUMBERS, 2),
    "RealDiv SquaredDifference": partial(elementwise, FLOATS, 2),
    "LogicalNot": partial(elementwise, [tf.bool], 1),
    "LogicalAnd LogicalOr": partial(elementwise, [tf.bool], 2),
    "Sum Prod Mean Max Min": partial(reduction, WIDE),
    "All Any": partial(reduction, [tf.bool]),
    "AddN Pack ConcatV2 IdentityN": several,
    "Select SelectV2": select,
    "Reshape ExpandDims Squeeze Transpose BroadcastTo Pad PadV2": moving,
    "Tile Unpack Slice XlaDynamicUpdateSlice": moving,
    "StridedSlice": strided_slice,
    "GatherV2": gather,
    "Fill Range Cast DataFormatVecPermute": making,
    "MatMul BatchMatMulV2": product,
    "BiasAdd": bias_add,
    "Conv2D Conv2DBackpropInput Conv2DBackpropFilter MaxPool AvgPool": window,
    "FusedBatchNormV2 FusedBatchNormV3 FusedBatchNormGradV3": batch_norm,
    "VarHandleOp AssignVariableOp AssignAddVariableOp AssignSubVariableOp": variable,
    "TensorArrayWriteV3 TensorArrayReadV3 TensorArrayGatherV3 TensorArrayScatterV3": tensor_array,
    "TensorArraySplitV3 TensorArrayConcatV3 TensorArrayGradV3 TensorArrayCloseV3": tensor_array,
}
BUILDERS = {name: build for names, build in GROUPS.items() for name in names.split()}
