//! Which format suits an op on the devices that its module lists in `tf.devices`.

use super::format::{Format, Images, is_inference};
use crate::dialects::tf;
use crate::prelude::*;

/// From this major compute capability on, a GPU has tensor cores, which want `f16` in NHWC.
const FIRST_WITH_TENSOR_CORES: u32 = 7;

/// The GPUs of a module. No other device prefers a format.
pub(super) struct Gpus {
    have_tensor_cores: bool,
}

impl Gpus {
    /// `tf.devices` is an array of names, or a dictionary from names to what is known of them.
    pub fn around(ir: &Ir, function: Op) -> Option<Self> {
        let devices = ir.ancestors(function).find_map(|op| ir.attr(op, "tf.devices"))?;
        let named = ir.as_array(devices).unwrap_or_default().iter().map(|&name| (name, None));
        let described = ir.as_dict(devices).unwrap_or_default().iter();
        let capability = named
            .chain(described.map(|&(name, metadata)| (name, major_capability(ir, metadata))))
            .filter(|&(name, _)| ir.as_str(name).is_some_and(is_gpu))
            .map(|(_, capability)| capability)
            .max()?;
        Some(Self { have_tensor_cores: capability >= Some(FIRST_WITH_TENSOR_CORES) })
    }

    /// `None` if the op is as fast in one format as in the other.
    pub fn best_format(&self, ir: &Ir, op: Op, images: Images) -> Option<Format> {
        let device = ir.string_value(op, "device").unwrap_or_default();
        if !(device.is_empty() || is_gpu(device)) || is_inference(ir, op) {
            return None;
        }
        let element = ir.element_type(ir.type_of(ir.operand(op, images.operands[0])));
        match () {
            () if ir.is(op, &tf::BIAS_ADD) => Some(Format::Nhwc),
            () if ir.is(op, &tf::MAX_POOL) => Some(Format::Nchw),
            () if element == Type::F16 && self.have_tensor_cores => Some(Format::Nhwc),
            () if !ir.is(op, &tf::CONV_2D) => Some(Format::Nchw),
            () if element != Type::F16 && element != Type::F32 => None,
            () => Some(if is_matrix_product(ir, op)? { Format::Nhwc } else { Format::Nchw }),
        }
    }
}

fn is_gpu(device: &str) -> bool {
    device.split(['/', ':']).any(|part| part.eq_ignore_ascii_case("GPU"))
}

/// The 7 of `#tf_type.gpu_device_metadata<cc_major = 7, cc_minor = 0>`.
fn major_capability(ir: &Ir, metadata: Attr) -> Option<u32> {
    let text = ir.show_attr(metadata);
    let mut numbers = text.split_once("cc_major")?.1.split(|c: char| !c.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty())?.parse().ok()
}

/// Whether a convolution has a 1x1 filter and visits every pixel. `None` for an unranked filter.
fn is_matrix_product(ir: &Ir, convolution: Op) -> Option<bool> {
    let filter = ir.shape(ir.type_of(ir.operand(convolution, 1)))?;
    let steps = ["strides", "dilations"].map(|name| tf::int_list(ir, convolution, name));
    Some(filter.starts_with(&[1, 1]) && steps.iter().flatten().flatten().all(|&step| step == 1))
}
