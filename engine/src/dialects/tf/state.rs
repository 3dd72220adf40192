//! Ops with effects: variables, TensorArrays, and those whose effects are unknown.

use super::*;

/// The `shared_name` that asks for a fresh variable each time.
const ANONYMOUS: &[u8] = b"cd2c89b7-88b7-44c8-ad83-06c2a9158347";

const READS: Effects = Effects::Listed(&[Effect::Read(0)]);
const UPDATES: Effects = Effects::Listed(&[Effect::Read(0), Effect::Write(0)]);
const ALLOCATES: Effects = Effects::Listed(&[Effect::Allocate]);
const RESOURCE_PORT: Port = one("handle", HANDLE);
const VALUE: Port = one("value", TENSOR);
const INDEX: Port = one("index", INDICES);
const FLOW: Port = one("flow", TENSOR);
const ELEMENT_SHAPE: AttrSpec = optional("element_shape", SHAPE_KIND);
const ELEMENT_TYPE: AttrKind =
    AttrKind::Is("a type", |context, attr| context.as_type(attr).is_some());

const fn update(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about).operands(&[RESOURCE_PORT, VALUE]).effects(UPDATES)
}

const fn array_read(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, &[RESOURCE_PORT, INDEX, FLOW]).effects(READS)
}

const fn array_write(name: &'static str, about: &'static str) -> OpDef {
    update(name, about).operands(&[RESOURCE_PORT, INDEX, VALUE, FLOW]).results(&[FLOW])
}

ops! {
    /// It is fresh only if it has no [`variable_name`].
    VAR_HANDLE = OpDef::new("tf.VarHandleOp", "the variable of a name")
        .attrs(&[optional("container", AttrKind::String), optional("shared_name", AttrKind::String)])
        .results(&[RESOURCE_PORT])
        .effects(ALLOCATES);
    LOCAL_VAR = OpDef::new("tf.MlirLocalVarOp", "a fresh variable that is not set")
        .results(&[RESOURCE_PORT])
        .effects(ALLOCATES);
    READ_VARIABLE =
        value_op("tf.ReadVariableOp", "what a variable holds now", &[RESOURCE_PORT]).effects(READS);
    ASSIGN_VARIABLE = update("tf.AssignVariableOp", "sets a variable")
        .attrs(&[optional("validate_shape", BOOL_ATTR)])
        .effects(Effects::Listed(&[Effect::Write(0)]));
    ASSIGN_ADD_VARIABLE = update("tf.AssignAddVariableOp", "adds to a variable");
    ASSIGN_SUB_VARIABLE = update("tf.AssignSubVariableOp", "subtracts from a variable");

    TENSOR_ARRAY = OpDef::new("tf.TensorArrayV3", "a fresh array of tensors")
        .operands(&[one("size", INDICES)])
        .results(&[RESOURCE_PORT, FLOW])
        .attrs(&[
            optional("clear_after_read", BOOL_ATTR),
            required("dtype", ELEMENT_TYPE),
            optional("dynamic_size", BOOL_ATTR),
            ELEMENT_SHAPE,
            optional("identical_element_shapes", BOOL_ATTR),
            optional("tensor_array_name", AttrKind::String),
        ])
        .effects(ALLOCATES);
    /// Its result is not fresh: each array has one gradient array for each `source`.
    TENSOR_ARRAY_GRAD = OpDef::new("tf.TensorArrayGradV3", "the array in which gradients add up")
        .operands(&[RESOURCE_PORT, FLOW])
        .results(&[RESOURCE_PORT, FLOW])
        .attrs(&[required("source", AttrKind::String)])
        .effects(UPDATES);
    TENSOR_ARRAY_READ = array_read("tf.TensorArrayReadV3", "one slot of an array");
    TENSOR_ARRAY_GATHER =
        array_read("tf.TensorArrayGatherV3", "some slots of an array, stacked").attrs(&[ELEMENT_SHAPE]);
    TENSOR_ARRAY_CONCAT = array_read("tf.TensorArrayConcatV3", "all slots of an array, joined")
        .operands(&[RESOURCE_PORT, FLOW])
        .results(&[VALUE, one("lengths", INDICES)])
        .attrs(&[optional("element_shape_except0", SHAPE_KIND)]);
    TENSOR_ARRAY_SIZE = array_read("tf.TensorArraySizeV3", "the number of slots of an array")
        .operands(&[RESOURCE_PORT, FLOW])
        .results(&[one("size", SCALAR_I32)]);
    TENSOR_ARRAY_WRITE = array_write("tf.TensorArrayWriteV3", "fills one slot of an array");
    TENSOR_ARRAY_SCATTER = array_write("tf.TensorArrayScatterV3", "fills slots with the rows of a tensor");
    TENSOR_ARRAY_SPLIT = array_write("tf.TensorArraySplitV3", "fills all slots with runs of rows")
        .operands(&[RESOURCE_PORT, VALUE, one("lengths", INDICES), FLOW]);
    TENSOR_ARRAY_CLOSE = update("tf.TensorArrayCloseV3", "frees an array").operands(&[RESOURCE_PORT]);

    /// TensorFlow does not know it either, so there too it may do anything.
    UNKNOWN_EFFECT = OpDef::new("tf.UnknownEffect", "logs its operands, and gives a fixed function of them")
        .operands(&[many("inputs", TENSOR)])
        .results(&[many("outputs", TENSOR)]);
}

/// The container and shared name that identify the variable of a `tf.VarHandleOp`; `None` if it
/// makes a fresh one.
pub fn variable_name(ir: &Ir, op: Op) -> Option<(&[u8], &[u8])> {
    let text = |name| ir.attr(op, name).and_then(|attr| ir.as_bytes(attr)).unwrap_or_default();
    Some((text("container"), text("shared_name"))).filter(|&(_, name)| name != ANONYMOUS)
}
