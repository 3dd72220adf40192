"""Rebuilds a module of executor graphs as a GraphDef, and runs it in TensorFlow's Session.

It reads the generic form that passfuzz prints, one op a line, and knows only the ops of the
executor profiles. An island of several ops becomes a chain behind one gate, so that it stays as
ordered and as dead as the island is.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_registry

CONTROL = "!tf_executor.control"
ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
DTYPES = {"i1": tf.bool, "i8": tf.int8, "i32": tf.int32, "i64": tf.int64}
CALLS = {"func.call", "tf.PartitionedCall", "tf.LegacyCall"}
HEAD = re.compile(r'(?:(%\w+)(?::\d+)? = )?"([\w.]+)"\(([^)]*)\)')
TYPE = re.compile(r"tensor<(?:!tf_type.resource<tensor<[^>]*>>|[^>]*)>|!tf_executor\.\w+")


class Unsupported(Exception):
    """The module has an op for which TensorFlow has no kernel."""


@dataclass
class Op:
    name: str
    operands: list[str]
    text: str
    results: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    arguments: list[tuple[str, str]] = field(default_factory=list)
    body: list["Op"] = field(default_factory=list)

    def attr(self, name: str) -> str:
        found = re.search(rf'\b{name} = (?:"([^"]*)"|@?(dense<[^>]*>|\w+))', self.text)
        return (found[1] or found[2] or "") if found else ""

    def uses(self) -> list[str]:
        return self.operands + [value for op in self.body for value in op.uses()]


def parse_op(line: str, lines: Iterator[str]) -> Op:
    head = HEAD.match(line)
    assert head, line
    op = Op(head[2], re.findall(r"%[\w#]+", head[3]), line)
    if line.endswith("({"):
        while not (line := next(lines)).startswith("})"):
            if line.startswith("^"):
                names = re.findall(r"%\w+", line)
                op.arguments = list(zip(names, TYPE.findall(line), strict=True))
            elif not line.startswith("}"):
                op.body.append(parse_op(line, lines))
    inputs, outputs = line[line.rindex(" : (") :].split(" -> ")
    op.inputs, op.outputs = TYPE.findall(inputs), TYPE.findall(outputs)
    numbered = [f"{head[1]}#{index}" for index in range(len(op.outputs))]
    op.results = [head[1]] if len(numbered) == 1 else numbered
    return op


def element_of(ty: str) -> Any:
    return DTYPES[re.findall(r"i\d+", ty)[-1]]


def dtype_of(ty: str) -> Any:
    return tf.resource if "resource" in ty else element_of(ty)


def shape_of(ty: str) -> list[int]:
    return [int(size) for size in re.findall(r"(\d+)x", ty)]


def tensor_of(literal: str, ty: str) -> Any:
    """The array that `dense<...>` stands for."""
    elements = literal[literal.index("<") + 1 : literal.index(">")]
    array = np.array(ast.literal_eval(elements.title()), element_of(ty).as_numpy_dtype)
    return np.broadcast_to(array, shape_of(ty))


def set_attr(attr: Any, value: Any) -> None:
    if isinstance(value, tf.DType):
        attr.type = value.as_datatype_enum
    elif isinstance(value, tf.TensorShape):
        attr.shape.CopyFrom(value.as_proto())
    elif isinstance(value, list):
        attr.list.SetInParent()
        attr.list.type.extend(dtype.as_datatype_enum for dtype in value)
    elif isinstance(value, np.ndarray):
        attr.tensor.CopyFrom(tf.make_tensor_proto(value))
    elif isinstance(value, str) and value.startswith("@"):
        attr.func.name = value[1:]
    elif isinstance(value, str):
        attr.s = value.encode()
    else:
        setattr(attr, "b" if isinstance(value, bool) else "i", value)


def variable_attrs(ty: str, name: str) -> dict[str, Any]:
    shape = tf.TensorShape(shape_of(ty))
    return {"dtype": element_of(ty), "shape": shape, "shared_name": name}


def kernel_of(op: Op) -> tuple[str, dict[str, Any]]:
    """The name and the attributes of the node that does what an op in an island does."""
    kernel = op.name.removeprefix("tf.")
    inputs, outputs = ([dtype_of(ty) for ty in types] for types in (op.inputs, op.outputs))
    functions = {"If": ["then_branch", "else_branch"], "While": ["cond", "body"]}
    callees = {name: "@" + op.attr(name) for name in functions.get(kernel, [])}
    if op.name in CALLS or kernel == "StatefulPartitionedCall":
        callee = "@" + (op.attr("f") or op.attr("callee"))
        return "StatefulPartitionedCall", {"Tin": inputs, "Tout": outputs, "f": callee}
    if kernel == "If":
        return kernel, {"Tcond": tf.bool, "Tin": inputs[1:], "Tout": outputs, **callees}
    if kernel == "While":
        return kernel, {"T": inputs, **callees}
    if kernel == "Const":
        value = tensor_of(op.attr("value"), op.outputs[0])
        return kernel, {"dtype": outputs[0], "value": value}
    if kernel in ("VarHandleOp", "MlirLocalVarOp"):
        name = op.attr("shared_name") or ANONYMOUS
        return "VarHandleOp", variable_attrs(op.outputs[0], name)
    if kernel.endswith("VariableOp"):
        return kernel, {"dtype": element_of(op.inputs[0])}
    if kernel == "IfRegion":
        return "SelectV2", {"T": outputs[0]}
    if kernel.startswith("TPUReplicated"):
        return "Identity", {"T": inputs[0]}
    if op_def_registry.get(kernel) is None or kernel.startswith("TPU"):
        raise Unsupported(op.name)
    return kernel, {"T": inputs[0]} if inputs else {}


class Nodes:
    """The nodes of a GraphDef or a FunctionDef, and what each MLIR value is among them."""

    def __init__(self, nodes: Any, is_function: bool) -> None:
        self.nodes, self.is_function = nodes, is_function
        self.values: dict[str, str] = {}
        self.dtypes: dict[str, Any] = {}
        self.sources: dict[str, Any] = {}

    def add(self, kernel: str, inputs: list[str], **attrs: Any) -> Any:
        node = self.nodes.add(name=f"n{len(self.nodes)}", op=kernel, input=inputs)
        for name, value in attrs.items():
            set_attr(node.attr[name], value)
        return node

    def output(self, node: Any, index: int = 0) -> str:
        if not self.is_function:
            return f"{node.name}:{index}"
        ports = op_def_registry.get(node.op).output_arg
        port, item = (ports[0], index) if len(ports) == 1 else (ports[index], 0)
        return f"{node.name}:{port.name}:{item}"

    def bind(self, op: Op, node: Any) -> None:
        for index, (value, ty) in enumerate(zip(op.results, op.outputs, strict=True)):
            if ty.startswith("tensor"):
                self.values[value] = self.output(node, index)
                self.dtypes[value] = dtype_of(ty)
            elif ty == CONTROL:
                self.values[value] = "^" + node.name

    def copy(self, value: str, controls: list[str]) -> Any:
        return self.add("Identity", [self.values[value], *controls], T=self.dtypes[value])

    def graph(self, graph: Op) -> tuple[list[str], list[str]]:
        """Adds the nodes of a graph, and gives the tensors and the nodes that it fetches."""
        for op in graph.body[:-1]:
            if op.name == "tf_executor.island":
                self.island(op)
            else:
                self.primitive(op)
        fetched = [self.values[value] for value in graph.body[-1].operands]
        targets = [name[1:] for name in fetched if name.startswith("^")]
        return [name for name in fetched if not name.startswith("^")], targets

    def kernel(self, op: Op, controls: list[str]) -> Any:
        name, attrs = kernel_of(op)
        node = self.add(name, [self.values[v] for v in op.uses()] + controls, **attrs)
        self.bind(op, node)
        return node

    def island(self, island: Op) -> None:
        *ops, yielded = island.body
        controls = [self.values[value] for value in island.operands]
        if len(ops) == 1 and ops[0].results == yielded.operands:
            self.bind(island, self.kernel(ops[0], controls))
            return
        captured = [value for value in island.uses() if value in self.dtypes]
        last = self.add("NoOp", controls + ["^" + self.copy(v, []).name for v in captured])
        for op in ops:
            last = self.kernel(op, ["^" + last.name])
        self.values[island.results[-1]] = "^" + last.name
        for result, value in zip(island.results[:-1], yielded.operands, strict=True):
            self.values[result] = self.output(self.copy(value, ["^" + last.name]))
            self.dtypes[result] = self.dtypes[value]

    def primitive(self, op: Op) -> None:
        kernel = op.name.split(".")[1]
        if op.name.endswith("Sink"):
            token, *sent = op.operands
            self.sources[token].input.extend(self.values[value] for value in sent)
            return
        inputs = [self.values[value] for value in op.operands]
        attrs: dict[str, Any] = {}
        if kernel not in ("ControlTrigger", "LoopCond"):
            attrs["T"] = dtype_of(op.outputs[0])
        if kernel == "Merge":
            attrs["N"] = sum(ty != CONTROL for ty in op.inputs)
        elif kernel == "_SwitchN":
            attrs["num_outs"] = len(op.outputs) - 1
        elif kernel == "Enter":
            attrs["frame_name"] = op.attr("frame_name")
            attrs["is_constant"] = op.attr("is_constant") == "true"
        node = self.add(kernel, inputs, **attrs)
        self.bind(op, node)
        if kernel == "NextIteration":
            self.sources[op.results[1]] = node


def add_function(library: Any, function: Op) -> None:
    definition = library.function.add()
    signature, nodes = definition.signature, Nodes(definition.node_def, True)
    signature.name, signature.is_stateful = function.attr("sym_name"), True
    for value, ty in function.arguments:
        signature.input_arg.add(name=value[1:], type=dtype_of(ty).as_datatype_enum)
        nodes.values[value], nodes.dtypes[value] = value[1:], dtype_of(ty)
    graph = function.body[0]
    results, targets = nodes.graph(graph)
    for index, (result, ty) in enumerate(zip(results, graph.outputs, strict=True)):
        signature.output_arg.add(name=f"r{index}", type=dtype_of(ty).as_datatype_enum)
        definition.ret[f"r{index}"] = result
    for target in dict.fromkeys(targets):
        signature.control_output.append(target)
        definition.control_ret[target] = target


class Program:
    """`@main` of a module in generic form, in which each function is one graph."""

    def __init__(self, generic: str) -> None:
        lines = (line.strip() for line in generic.splitlines())
        functions = {f.attr("sym_name"): f for f in parse_op(next(lines), lines).body}
        main = functions.pop("main")
        self.graph_def = tf.compat.v1.GraphDef()
        self.graph_def.versions.producer = tf.version.GRAPH_DEF_VERSION
        for function in functions.values():
            add_function(self.graph_def.library, function)
        nodes = Nodes(self.graph_def.node, False)
        self.types = [ty for _, ty in main.arguments]
        self.feeds: list[str] = []
        self.initializers: list[str] = []
        self.variables: dict[str, str] = {}
        for value, ty in main.arguments:
            self.add_argument(nodes, value, ty)
        self.results, self.targets = nodes.graph(main.body[0])

    def add_argument(self, nodes: Nodes, value: str, ty: str) -> None:
        dtype = element_of(ty)
        source = nodes.output(nodes.add("Placeholder", [], dtype=dtype))
        self.feeds.append(source)
        if "resource" in ty:
            handle = nodes.output(nodes.add("VarHandleOp", [], **variable_attrs(ty, value[1:])))
            assign = nodes.add("AssignVariableOp", [handle, source], dtype=dtype)
            self.initializers.append(assign.name)
            read = nodes.add("ReadVariableOp", [handle], dtype=dtype)
            self.variables[f"variable {len(self.variables)}"] = nodes.output(read)
            source = handle
        nodes.values[value], nodes.dtypes[value] = source, dtype_of(ty)

    def run(self, inputs: list[list[str]]) -> list[tuple[list[Any], dict[str, Any]]]:
        """For each list of literals, the results and what the variables passed in then hold."""
        outcomes = []
        with plain_session(self.graph_def) as session:
            for literals in inputs:
                arrays = map(tensor_of, literals, self.types)
                feeds = dict(zip(self.feeds, arrays, strict=True))
                session.run(self.initializers, feeds)
                results, _ = session.run([self.results, self.targets], feeds)
                outcomes.append((results, session.run(self.variables)))
        return outcomes


def plain_session(graph_def: Any) -> Any:
    """A session that runs the graph as it is written."""
    config = tf.compat.v1.ConfigProto(operation_timeout_in_ms=60_000)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = -1
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(graph_def, name="")
    return tf.compat.v1.Session(graph=graph, config=config)
