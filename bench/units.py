"""A few lines of MLIR for each pass to work on, from which `shapes.py` builds large programs.

In a template `$x` is the value that comes in, `$y` the one that goes out, and `$n` a number that no
other copy has. Every function also has the condition `%p` and the variable `%v`.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Dialect:
    """`seed` defines `$y` from nothing, and `join` from `$x` and `$z`."""

    value_type: str
    seed: str
    join: str
    condition_type: str = "tensor<i1>"
    # The op that `$body` must be in, which gives `$x` as `$y`.
    scope: str | None = None


@dataclass(frozen=True)
class Unit:
    name: str
    dialect: Dialect
    passes: tuple[str, ...]
    body: str
    # Functions that all copies share, and that each has for itself.
    shared: str = ""
    own: str = ""
    # Copies that are not chained would race.
    is_serial: bool = False


def tensorflow(value_type: str) -> Dialect:
    literal = "$n.0" if "f32" in value_type else "$n"
    return Dialect(
        value_type,
        f'$y = "tf.Const"() {{value = dense<{literal}> : !t}} : () -> !t',
        '$y = "tf.AddV2"($x, $z) : (!t, !t) -> !t',
    )


SCALAR = Dialect("i32", "$y = arith.constant $n : i32", "$y = arith.xori $x, $z : i32", "i1")
TF, FLOATS = tensorflow("tensor<i32>"), tensorflow("tensor<1x2xf32>")
IMAGES = tensorflow("tensor<1x2x3x4xf32>")
CLUSTER = replace(
    TF,
    scope="""$y = "tf_device.cluster"() ({
$body
tf_device.return $x : !t
}) {num_cores_per_replica = 1 : i64, topology = "", device_assignment = []} : () -> !t""",
)
GRAPH = Dialect(
    TF.value_type,
    TF.seed.replace("$y =", "$y, %seeded$n = tf_executor.island wraps"),
    TF.join.replace("$y =", "$y, %joined$n = tf_executor.island wraps"),
    scope="$y = tf_executor.graph {\n$body\ntf_executor.fetch $x : !t\n}",
)
STABLEHLO = Dialect(
    "tensor<4xi32>", "$y = stablehlo.constant dense<$n> : !t", "$y = stablehlo.xor $x, $z : !t"
)

GENERAL = ("canonicalize", "cse", "sccp", "inline", "symbol-dce", "loop-invariant-code-motion")
EXECUTOR = ("tf-executor-island-coarsening", "tf-executor-graph-pruning", "topological-sort")
TPU = '_xla_compile_device_type = "TPU", _replication_info = "k$n"'
AGGREGATOR = """"tf.CustomAggregator"({}) {{id = "{}", min = -4.0 : f32, max = 4.0 : f32,
calibration_method = 1 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32,
max_percentile = 0.0 : f32}} : (!t) -> (!t, tensor<f32>, tensor<f32>, tensor<0xi64>)"""
STATS = "quant-convert-tf-custom-aggregator-op-to-quant-stats"
TF_FUNCTIONS = """func.func private @flip(%x: !t) -> !t {
%y = "tf.Neg"(%x) : (!t) -> !t
return %y : !t }
func.func private @is_negative(%x: !t) -> tensor<i1> {
%zero = "tf.Const"() {value = dense<0> : !t} : () -> !t
%y = "tf.Less"(%x, %zero) : (!t, !t) -> tensor<i1>
return %y : tensor<i1> }"""

ARITHMETIC = Unit(
    "arithmetic",
    SCALAR,
    (*GENERAL, "arith-expand"),
    """%k$n = arith.constant 7 : i32
%a$n = arith.addi $x, %k$n : i32
%b$n = arith.addi %a$n, %k$n : i32
%c$n = arith.floordivsi %b$n, %k$n : i32
%d$n = func.call @twice(%c$n) : (i32) -> i32
$y = arith.maxsi %d$n, $x : i32""",
    shared="""func.func private @twice(%x: i32) -> i32 {
%y = arith.addi %x, %x : i32
return %y : i32 }""",
)
STRUCTURED = Unit(
    "structured",
    SCALAR,
    (*GENERAL, "convert-scf-to-cf"),
    """%one$n = arith.constant 1 : i32
%end$n = arith.constant 3 : i32
%a$n:2 = scf.for %i = %one$n to %end$n step %one$n iter_args(%s = $x, %u = $x) -> (i32, i32) : i32 {
%square = arith.muli $x, $x : i32
%t = arith.addi %s, %square : i32
scf.yield %t, %u : i32, i32 }
$y = scf.if %p -> i32 {
scf.yield %a$n#0 : i32 } else {
scf.yield %a$n#1 : i32 }""",
)
ISLANDS = Unit(
    "islands",
    GRAPH,
    (*GENERAL[:2], *EXECUTOR, "tf-executor-island-coarsening,tf-executor-break-up-islands"),
    """%a$n, %c$n = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!v) -> !t
$y, %d$n = tf_executor.island(%c$n) wraps "tf.Sub"($x, %a$n) : (!t, !t) -> !t""",
)
IDLE = replace(
    ISLANDS,
    name="idle-islands",
    body=ISLANDS.body + '\n%idle$n:2 = tf_executor.island wraps "tf.Neg"($x) : (!t) -> !t',
)
WRITES = replace(
    ISLANDS,
    name="writes",
    is_serial=True,
    body="""%c$n = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, $x) : (!v, !t) -> ()
$y, %d$n = tf_executor.island(%c$n) wraps "tf.ReadVariableOp"(%v) : (!v) -> !t""",
)
VARIABLES = replace(
    ISLANDS,
    name="variables",
    body="""%h$n, %b$n = tf_executor.island wraps
"tf.VarHandleOp"() {container = "", shared_name = "v$n"} : () -> !v
%c$n = tf_executor.island wraps "tf.AssignVariableOp"(%h$n, $x) : (!v, !t) -> ()
$y, %d$n = tf_executor.island(%c$n) wraps "tf.ReadVariableOp"(%h$n) : (!v) -> !t""",
)
SWITCHES = replace(
    ISLANDS,
    name="switches",
    body="""%f$n, %t$n, %c$n = tf_executor.Switch $x, %p : !t
%a$n, %d$n = tf_executor.island wraps "tf.Neg"(%t$n) : (!t) -> !t
%b$n, %e$n = tf_executor.island wraps "tf.Square"(%a$n) : (!t) -> !t
$y, %i$n, %m$n = tf_executor.Merge %f$n, %b$n : !t""",
)
TPU_ISLANDS = Unit(
    "tpu-islands",
    GRAPH,
    ("tf-executor-tpu-v1-island-coarsening",),
    f"""%a$n, %c$n = tf_executor.island wraps "tf.Neg"($x) {{{TPU}}} : (!t) -> !t
%h$n, %d$n = tf_executor.island wraps "tf.Abs"($x) : (!t) -> !t
$y, %e$n = tf_executor.island wraps "tf.Sub"(%a$n, %h$n) {{{TPU}}} : (!t, !t) -> !t""",
)
GRAPH_LOOPS = Unit(
    "graph-loops",
    GRAPH,
    ("tf-executor-convert-control-to-data-outputs",),
    """$y, %w$n, %c$n = tf_executor.island wraps
"tf.While"($x, %v) {cond = @more$n, body = @step$n, is_stateless = false} : (!t, !v) -> (!t, !v)""",
    is_serial=True,
    own="""func.func private @more$n(%x: !t, %v: !v) -> tensor<i1> {
%r = tf_executor.graph {
%go:2 = tf_executor.island wraps "tf.Less"(%x, %x) : (!t, !t) -> tensor<i1>
tf_executor.fetch %go#0 : tensor<i1> }
return %r : tensor<i1> }
func.func private @step$n(%x: !t, %v: !v) -> (!t, !v) {
%r:2 = tf_executor.graph {
%wrote = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) : (!v, !t) -> ()
tf_executor.fetch %x, %v, %wrote : !t, !v, !tf_executor.control }
return %r#0, %r#1 : !t, !v }""",
)
FUNCTIONAL = Unit(
    "functional",
    TF,
    (
        "tf-functional-control-flow-to-cfg",
        "tf-functional-control-flow-to-regions,canonicalize",
        "tf-functional-control-flow-to-regions,tf-region-control-flow-to-functional",
    ),
    """%a$n = "tf.If"(%p, $x) {then_branch = @flip, else_branch = @flip, is_stateless = true}
: (tensor<i1>, !t) -> !t
$y = "tf.While"(%a$n) {cond = @is_negative, body = @flip, is_stateless = true} : (!t) -> !t""",
    shared=TF_FUNCTIONS,
)
LITE_LOOPS = Unit(
    "lite-loops",
    TF,
    ("canonicalize", "tfl-reduce-while"),
    """$y, %unused$n = "tfl.while"($x, $x) ({ ^bb0(%a: !t, %b: !t):
%go = "tf.Less"(%a, %a) : (!t, !t) -> tensor<i1>
"tfl.yield"(%go) : (tensor<i1>) -> () }, { ^bb0(%a: !t, %b: !t):
%c = "tf.Neg"(%a) : (!t) -> !t
%d = "tf.Abs"(%b) : (!t) -> !t
"tfl.yield"(%c, %d) : (!t, !t) -> () }) : (!t, !t) -> (!t, !t)""",
)
ARRAY = "tensor<2x!tf_type.resource<!t>>"
ARRAYS = Unit(
    "arrays",
    TF,
    ("tf-tensor-array-ops-decomposition",),
    f"""%s$n = "tf.Const"() {{value = dense<1> : !t}} : () -> !t
%i$n = "tf.Const"() {{value = dense<0> : !t}} : () -> !t
%h$n:2 = "tf.TensorArrayV3"(%s$n) {{dtype = i32, element_shape = #tf_type.shape<>,
clear_after_read = false}} : (!t) -> ({ARRAY}, tensor<f32>)
%f$n = "tf.TensorArrayWriteV3"(%h$n#0, %i$n, $x, %h$n#1)
: ({ARRAY}, !t, !t, tensor<f32>) -> tensor<f32>
$y = "tf.TensorArrayReadV3"(%h$n#0, %i$n, %f$n) : ({ARRAY}, !t, tensor<f32>) -> !t""",
)
CONDITIONAL = """"tf.IfRegion"(%p) ({{
%n = "tf.Neg"({0}) : (!t) -> !t
"tf.Yield"(%n) : (!t) -> () }}, {{
"tf.Yield"({0}) : (!t) -> () }}) {{is_stateless = true}} : (tensor<i1>) -> !t"""
CONDITIONALS = Unit(
    "conditionals",
    CLUSTER,
    ("tf-merge-control-flow", "canonicalize"),
    f"""%a$n = {CONDITIONAL.format("$x")}
%b$n = "tf.Abs"(%a$n) : (!t) -> !t
"tf.AssignVariableOp"(%v, %b$n) : (!v, !t) -> ()
$y = {CONDITIONAL.format("%a$n")}""",
)
# Each merges with one other, where all of the above merge into one.
PAIRS = replace(
    CONDITIONALS,
    name="conditional-pairs",
    body=CONDITIONALS.body.replace("$y", "%c$n") + '\n$y = "tf.Neg"(%c$n) : (!t) -> !t',
)
OUTSIDE = Unit(
    "outside-compilation",
    CLUSTER,
    ("tf-extract-head-tail-outside-compilation",),
    """%a$n = "tf.ReadVariableOp"(%v) {_xla_outside_compilation = "o"} : (!v) -> !t
%b$n = "tf.Mul"(%a$n, $x) : (!t, !t) -> !t
%c$n = "tf.Abs"(%b$n) {_xla_outside_compilation = "o"} : (!t) -> !t
$y = "tf.Neg"(%b$n) : (!t) -> !t""",
)
REPLICAS = Unit(
    "replicas",
    TF,
    ("tf-tpu-cluster-formation", "cluster-ops-by-policy"),
    f""""tf.TPUReplicateMetadata"() {{{TPU}, num_replicas = 2 : i64}} : () -> ()
%in$n = "tf.TPUReplicatedInput"($x, $x) : (!t, !t) -> !t
%a$n = "tf.Mul"(%in$n, %in$n) {{{TPU}}} : (!t, !t) -> !t
%h$n = "tf.Neg"($x) : (!t) -> !t
%b$n = "tf.Sub"(%a$n, %h$n) {{{TPU}}} : (!t, !t) -> !t
$y, %other$n = "tf.TPUReplicatedOutput"(%b$n) : (!t) -> (!t, !t)""",
)
PURE = Unit(
    "pure",
    TF,
    ("cluster-ops-by-policy",),
    """%a$n = "tf.Neg"($x) : (!t) -> !t
%outside$n = "tf.Abs"(%a$n) : (!t) -> !t
$y = "tf.Mul"(%a$n, $x) : (!t, !t) -> !t""",
)
KEY = "tensor<3x!tf_type.string>"
EMBEDDINGS = Unit(
    "embeddings",
    TF,
    ("tf-embedding-program-key",),
    f"""%blank$n = "tf.Const"() {{value = dense<""> : {KEY}}} : () -> {KEY}
%built$n:2 = "tf_device.launch"() ({{
%b:2 = "tf._TPUCompileMlir"() {{metadata = "", mlir_module = ""}} : () -> ({KEY}, {KEY})
tf_device.return %b#0, %b#1 : {KEY}, {KEY} }}) {{device = "/device:CPU:0"}} : () -> ({KEY}, {KEY})
$y = "tf.SplitBatch"(%blank$n, $x) {{mini_batch_splits = ""}} : ({KEY}, !t) -> !t""",
)
NCHW, AXES = "tensor<1x4x2x3xf32>", "tensor<4xi64>"
TRANSPOSES = Unit(
    "transposes",
    IMAGES,
    ("tf-move-transposes", "tf-move-transposes{direction=end}"),
    f"""%there$n = "tf.Const"() {{value = dense<[0, 3, 1, 2]> : {AXES}}} : () -> {AXES}
%t$n = "tf.Transpose"($x, %there$n) : (!t, {AXES}) -> {NCHW}
%r$n = "tf.Relu"(%t$n) : ({NCHW}) -> {NCHW}
%s$n = "tf.AddV2"(%r$n, %r$n) : ({NCHW}, {NCHW}) -> {NCHW}
%h$n = "tf.Tanh"(%s$n) : ({NCHW}) -> {NCHW}
%back$n = "tf.Const"() {{value = dense<[0, 2, 3, 1]> : {AXES}}} : () -> {AXES}
$y = "tf.Transpose"(%h$n, %back$n) : ({NCHW}, {AXES}) -> !t""",
)
POOLS = Unit(
    "pools",
    IMAGES,
    tuple(f"tf-layout-{job}{{force-data-format=NCHW}}" for job in ("assignment", "optimization")),
    """%a$n = "tf.MaxPool"($x) {ksize = [1, 1, 1, 1], strides = [1, 1, 1, 1], padding = "SAME"}
: (!t) -> !t
$y = "tf.Relu"(%a$n) : (!t) -> !t""",
)
QUANTIZED = "tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>"
CASTS = Unit(
    "casts",
    FLOATS,
    ("canonicalize", "quant-fold-lossy-casts"),
    f"""%q$n = quant.qcast $x : !t to {QUANTIZED}
%raw$n = quant.scast %q$n : {QUANTIZED} to tensor<1x2xi8>
%again$n = quant.scast %raw$n : tensor<1x2xi8> to {QUANTIZED}
%f$n = quant.dcast %again$n : {QUANTIZED} to !t
%r$n = quant.qcast %f$n : !t to {QUANTIZED}
$y = quant.dcast %r$n : {QUANTIZED} to !t""",
)
RANGES = Unit(
    "ranges",
    FLOATS,
    (f"{STATS},quant-remove-redundant-stats", f"{STATS},quant-prepare-quantize"),
    f"""%shape$n = "tf.Const"() {{value = dense<[1, 2]> : tensor<2xi32>}} : () -> tensor<2xi32>
%a$n:4 = {AGGREGATOR.format("$x", "in")}
%r$n = "tf.Reshape"(%a$n#0, %shape$n) : (!t, tensor<2xi32>) -> !t
$y, %b$n:3 = {AGGREGATOR.format("%r$n", "out")}""",
)
COMPOSITES = Unit(
    "composites",
    FLOATS,
    (f"{STATS},quant-insert-quantized-functions,quant-quantize-composite-functions",),
    f"""%w$n = "tf.Const"() {{value = dense<0.5> : tensor<2x2xf32>}} : () -> tensor<2x2xf32>
%a$n:4 = {AGGREGATOR.format("$x", "in")}
%r$n = "tf.PartitionedCall"(%a$n#0, %w$n) {{f = @composite_matmul_fn_$n,
_tfl_quant_trait = "fully_quantizable"}} : (!t, tensor<2x2xf32>) -> !t
$y, %b$n:3 = {AGGREGATOR.format("%r$n", "out")}""",
    own="""func.func private @composite_matmul_fn_$n(%x: !t, %w: tensor<2x2xf32>) -> !t
attributes {tf_quant.composite_function} {
%y = "tf.MatMul"(%x, %w) {attr_map = "0:transpose_a,1:transpose_b", transpose_a = false,
transpose_b = false} : (!t, tensor<2x2xf32>) -> !t
return %y : !t }""",
)
CALL_MODULES = Unit(
    "call-modules",
    FLOATS,
    ("tf-xla-call-module-serialization,tf-xla-call-module-op-to-stablehlo-pass",),
    """$y = "tf.XlaCallModule"($x) {Sout = [#tf_type.shape<1x2>], module = "", platforms = ["CPU"],
version = 9 : i64, _entry_function = @payload$n, _stablehlo_version = "1.0.0"} : (!t) -> !t""",
    own="""func.func private @payload$n(%x: !t) -> !t attributes {_from_xla_call_module} {
%y = stablehlo.negate %x : !t
return %y : !t }""",
)
SLICES = Unit(
    "slices",
    STABLEHLO,
    ("canonicalize", "mhlo-optimize", "constant-fold-broadcast-pass", "stablehlo-legalize-to-hlo"),
    """%a$n = stablehlo.slice $x [0:1] : (!t) -> tensor<1xi32>
%b$n = stablehlo.slice $x [1:3] : (!t) -> tensor<2xi32>
%c$n = stablehlo.concatenate %a$n, %b$n, %a$n, dim = 0
: (tensor<1xi32>, tensor<2xi32>, tensor<1xi32>) -> !t
%k$n = stablehlo.constant dense<$n> : tensor<i32>
%l$n = stablehlo.constant dense<[1, 2, 3, 4]> : !t
%w$n = stablehlo.broadcast_in_dim %k$n, dims = [] : (tensor<i32>) -> !t
%m$n = stablehlo.multiply %w$n, %l$n : !t
$y = stablehlo.add %c$n, %m$n : !t""",
)
TRANSFERS = Unit(
    "transfers",
    STABLEHLO,
    ("xla-legalize-tf-communication", "xla-legalize-tf-communication,canonicalize"),
    """"tf.XlaSendToHost"($x) {key = "s$n"} : (!t) -> ()
%a$n = "tf.XlaRecvFromHost"() {key = "r$n", shape = #tf_type.shape<4>} : () -> !t
$y = stablehlo.add $x, %a$n : !t""",
)

UNITS = [each for each in list(globals().values()) if isinstance(each, Unit)]
