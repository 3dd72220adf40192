//! TensorFlow functions with image ops in both data formats, and with transposes around ops.

mod layers;
mod transposes;

pub(super) use layers::Window;

use passfuzz_engine::text;

use super::tf::{self, TF};
use crate::prelude::*;

static IMAGES: Profile = Profile {
    name: "tf-images",
    about: "TensorFlow functions with convolutions, pools and normalizations in NHWC and NCHW",
    productions: &[tf::MATH, tf::SHAPING, tf::EFFECTS, tf::BRANCHES, tf::CALLS, transposes::CHAINS],
    focus: layers::LAYERS,
    random_type,
    build: |g| {
        list_devices(g);
        (TF.build)(g);
    },
    ..TF
};

static TRANSPOSES: Profile = Profile {
    name: "tf-transposes",
    about: "TensorFlow functions with transposes before and after ops that they may cross",
    productions: &[tf::MATH, tf::SHAPING, tf::EFFECTS, tf::BRANCHES, tf::LOOPS, layers::LAYERS],
    focus: transposes::CHAINS,
    random_type,
    ..TF
};

pub(super) fn register(catalog: &mut Catalog) {
    catalog.add_family(&["tf-layout-assignment", "tf-layout-optimization"], &IMAGES);
    catalog.add_family(&["tf-move-transposes", "tf-layout-optimization"], &TRANSPOSES);
}

fn random_type(g: &mut Generator) -> Type {
    if g.choices.chance(15) {
        return tf::random_type(g);
    }
    let rank = g.choices.pick(&[2, 3, 3, 4, 4, 4]);
    let element =
        g.choices.pick(&[Type::F32, Type::F32, Type::F32, Type::F32, Type::F16, Type::I32]);
    g.ir.tensor_type(&random_shape(&mut g.choices, rank), element)
}

/// With equal sizes a wrong permutation still gives the right type, so those are common.
fn random_shape(choices: &mut Choices, rank: usize) -> Shape {
    if choices.chance(35) {
        return Shape::from_elem(if rank < 4 { choices.between(2, 3) } else { 2 }, rank);
    }
    let most = |axis| if rank >= 4 && axis % 3 == 0 { 2 } else { 3 };
    (0..rank).map(|axis| choices.between(1, most(axis))).collect()
}

/// A tensor of a static shape and this rank, with elements that pass `test`: mostly one in scope.
pub(super) fn tensor_of_rank(
    g: &mut Generator,
    rank: usize,
    test: fn(Type) -> bool,
) -> Option<Value> {
    let fits = |ir: &Ir, ty| {
        ir.static_shape(ty).is_some_and(|shape| shape.len() == rank && !shape.contains(&0))
            && test(ir.element_type(ty))
    };
    g.value_where(fits).or_else(|| {
        let shape = random_shape(&mut g.choices, rank);
        g.leaf(g.ir.tensor_type(&shape, Type::F32))
    })
}

/// The static shape and the element type of `value`.
pub(super) fn layout_of(g: &Generator, value: Value) -> Option<(Shape, Type)> {
    let ty = g.ir.type_of(value);
    Some((g.ir.static_shape(ty)?.into(), g.ir.element_type(ty)))
}

/// Emits an op with one result, whose shape follows from its operands.
pub(super) fn emit_shaped(g: &mut Generator, state: OpState, element: Type) -> Option<Value> {
    tf::inferred(g, state, &[element]).map(|op| g.ir.result(op, 0))
}

/// Gives the module `tf.devices`, by which layouts are assigned when no format is forced.
fn list_devices(g: &mut Generator) {
    let name = |kind| format!("\"/job:localhost/replica:0/task:0/device:{kind}:0\"");
    let devices = match g.choices.below(10) {
        0 => return,
        1 => format!("[{}]", name("CPU")),
        2..=5 => format!("[{}, {}]", name("CPU"), name("GPU")),
        _ => {
            let major = g.choices.between(6, 8);
            format!(
                "{{{} = #tf_type.gpu_device_metadata<cc_major = {major}, cc_minor = 0>}}",
                name("GPU")
            )
        }
    };
    let devices = text::parse_attr(&passfuzz_engine::Registry::default(), &g.ir, &devices, None);
    g.ir.set_attr(g.ir.root(), "tf.devices", devices.ok());
}
