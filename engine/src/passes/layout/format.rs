//! The two data formats of images, and which operands and attributes of an op follow them.

use super::Permutation;
use crate::dialects::tf;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Nhwc,
    Nchw,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Nhwc, Self::Nchw].into_iter().find(|format| format.name() == name)
    }

    /// The format of a layout-sensitive op, if it is one of the two.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        ir.attr(op, "data_format").map_or(Some(Self::Nhwc), |name| Self::named(ir.as_str(name)?))
    }

    pub fn name(self) -> &'static str {
        ["NHWC", "NCHW"][self as usize]
    }

    pub fn other(self) -> Self {
        [Self::Nchw, Self::Nhwc][self as usize]
    }

    /// Turns images in the other format into this one.
    pub fn entering(self) -> Permutation {
        let axes = [[0, 2, 3, 1], [0, 3, 1, 2]][self as usize];
        Permutation::new(axes.into()).expect("each axis is there once")
    }

    /// Sets the attributes of `op`, which was in the other format.
    pub fn assign(self, rewriter: &mut Rewriter, op: Op) {
        rewriter.set_attr(op, "data_format", Some(rewriter.string_attr(self.name())));
        for name in ["strides", "dilations", "ksize", "explicit_paddings"] {
            if let Some(list) = tf::int_list(rewriter, op, name) {
                let permuted = tf::int_list_attr(rewriter, &self.entering().apply(&list));
                rewriter.set_attr(op, name, Some(permuted));
            }
        }
    }
}

/// Where a layout-sensitive op has images.
#[derive(Clone, Copy)]
pub(super) struct Images {
    pub operands: &'static [usize],
    pub has_first_result: bool,
}

impl Images {
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let def = ir.def(op);
        let operands: &[usize] = match () {
            () if [&tf::CONV_2D, &tf::BIAS_ADD, &tf::MAX_POOL].contains(&def) => &[0],
            () if is_batch_norm(ir, op) => &[0],
            () if def == &tf::FUSED_BATCH_NORM_GRAD_V3 => &[0, 1],
            () if def == &tf::CONV_2D_BACKPROP_FILTER => &[0, 2],
            () if def == &tf::CONV_2D_BACKPROP_INPUT => &[2],
            () => return None,
        };
        Some(Self { operands, has_first_result: def != &tf::CONV_2D_BACKPROP_FILTER })
    }
}

pub(super) fn is_batch_norm(ir: &Ir, op: Op) -> bool {
    ir.is(op, &tf::FUSED_BATCH_NORM_V2) || ir.is(op, &tf::FUSED_BATCH_NORM_V3)
}

/// Whether `op` is a batch normalization that uses given statistics, and not those of its batch.
pub(super) fn is_inference(ir: &Ir, op: Op) -> bool {
    is_batch_norm(ir, op) && ir.attr(op, "is_training").and_then(|a| ir.as_bool(a)) == Some(false)
}
