//! Batch normalization and its gradient, in the steps of TensorFlow's CPU kernels. They compute in
//! f32, and the first two reserved results hold the mean and the variance of a training batch.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::Binary::{self, Add, Multiply, Subtract};
use passfuzz_engine::tensor::Unary;

use super::math::{F32, mean, reduce};
use super::network::{channel_axis, per_channel};
use super::node::scalar;
use super::{Computed, Node};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    node_ops! { semantics;
        tf::FUSED_BATCH_NORM_V2, tf::FUSED_BATCH_NORM_V3 => normalize;
        tf::FUSED_BATCH_NORM_GRAD_V3 => differentiate;
    }
}

/// A batch of images, and arithmetic between such batches and vectors over their channels.
struct Batch<'n, 'm, 'a> {
    node: &'n Node<'m, 'a>,
    x: TensorValue,
    /// All axes but that of the channels.
    axes: Vec<i64>,
}

impl<'n, 'm, 'a> Batch<'n, 'm, 'a> {
    fn of(node: &'n Node<'m, 'a>, operand: usize) -> Computed<Self> {
        let x = node.tensor(operand)?.convert(F32, node.tracking)?;
        let rank = x.shape().len();
        demand!(rank == 4 || rank == 5, "the input must have rank 4 or 5");
        if x.nominal().is_empty() {
            return node.stop(StopKind::Unsupported, "on an empty batch");
        }
        let channels = channel_axis(node, rank)? as i64;
        Ok(Self { node, x, axes: (0..rank as i64).filter(|&axis| axis != channels).collect() })
    }

    fn apply(&self, x: &TensorValue, op: Binary, y: &TensorValue) -> Computed {
        Ok(x.binary(op, y, self.node.tracking)?)
    }

    fn by_channel(&self, images: &TensorValue, op: Binary, vector: &TensorValue) -> Computed {
        self.apply(images, op, &per_channel(self.node, vector, images)?)
    }

    fn scaled(&self, x: &TensorValue, factor: f64) -> Computed {
        self.apply(x, Multiply, &scalar(F32, factor)?)
    }

    fn mean(&self, images: &TensorValue) -> Computed {
        mean(self.node, images, &self.axes)
    }

    fn inverse_deviation(&self, variance: &TensorValue) -> Computed {
        let padded =
            self.apply(variance, Add, &scalar(F32, self.node.float_attr("epsilon", 1e-4))?)?;
        Ok(padded.unary(Unary::Rsqrt, self.node.tracking)?)
    }

    /// The moving average of what operand `old` holds and `new`.
    fn updated(&self, old: usize, new: &TensorValue) -> Computed {
        let weight = self.node.float_attr("exponential_avg_factor", 1.0);
        if weight == 1.0 {
            return Ok(new.clone());
        }
        let kept = self.scaled(&*self.node.tensor(old)?, 1.0 - weight)?;
        self.apply(&kept, Add, &self.scaled(new, weight)?)
    }
}

fn normalize(node: &mut Node) -> Computed<()> {
    let batch = Batch::of(node, 0)?;
    let is_training = node.flag_or_true("is_training");
    let mean = if is_training { batch.mean(&batch.x)? } else { (*node.tensor(3)?).clone() };
    let centred = batch.by_channel(&batch.x, Subtract, &mean)?;
    let variance = match is_training {
        true => batch.mean(&batch.apply(&centred, Multiply, &centred)?)?,
        false => (*node.tensor(4)?).clone(),
    };
    let gain = batch.apply(&batch.inverse_deviation(&variance)?, Multiply, &*node.tensor(1)?)?;
    let y =
        batch.by_channel(&batch.by_channel(&centred, Multiply, &gain)?, Add, &*node.tensor(2)?)?;
    let mut results = vec![y.convert(node.tensor(0)?.element(), node.tracking)?];
    if is_training {
        let count = (batch.x.nominal().len() / mean.nominal().len()) as f64;
        let unbiased = batch.scaled(&variance, count / (count - 1.0).max(1.0))?;
        results.extend([batch.updated(3, &mean)?, batch.updated(4, &unbiased)?]);
    }
    results.extend([mean, variance]);
    give_leading(node, results)
}

fn differentiate(node: &mut Node) -> Computed<()> {
    let batch = Batch::of(node, 1)?;
    let gradient = node.tensor(0)?.convert(F32, node.tracking)?;
    demand!(gradient.shape() == batch.x.shape(), "the gradient and the input differ in shape");
    let inverse = batch.inverse_deviation(&*node.tensor(4)?)?;
    let centred = batch.by_channel(&batch.x, Subtract, &*node.tensor(3)?)?;
    let weighted = batch.apply(&gradient, Multiply, &centred)?;
    let sum = |images: &TensorValue| reduce(node, images, Add, &batch.axes);
    // The inverse deviation may be applied to each term, or to their sum.
    let of_scale = batch.apply(&sum(&weighted)?, Multiply, &inverse)?;
    let normalized = batch.by_channel(&centred, Multiply, &inverse)?;
    let termwise = sum(&batch.apply(&gradient, Multiply, &normalized)?)?;
    let of_scale = if node.tracking == Tracking::Off { of_scale } else { of_scale.or(&termwise) };
    let of_offset = sum(&gradient)?;
    let mut passed = gradient.clone();
    if node.flag_or_true("is_training") {
        let squared = batch.apply(&inverse, Multiply, &inverse)?;
        let slope = batch.apply(&squared, Multiply, &batch.mean(&weighted)?)?;
        let level = batch.by_channel(&gradient, Subtract, &batch.mean(&gradient)?)?;
        passed = batch.apply(&level, Subtract, &batch.by_channel(&centred, Multiply, &slope)?)?;
    }
    let gain = batch.apply(&*node.tensor(2)?, Multiply, &inverse)?;
    let of_x = batch.by_channel(&passed, Multiply, &gain)?;
    let of_x = of_x.convert(node.tensor(1)?.element(), node.tracking)?;
    give_leading(node, vec![of_x, of_scale, of_offset])
}

/// Sets the first results. The others are scratch space.
fn give_leading(node: &mut Node, tensors: Vec<TensorValue>) -> Computed<()> {
    node.machine.spend_elements(node.op, 8 * tensors[0].nominal().len())?;
    let vals = tensors.into_iter().map(Val::from).chain(std::iter::repeat(Val::Undecided));
    node.forward(vals.take(node.outputs().len()))
}
