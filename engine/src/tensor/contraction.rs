//! Sums of products: generalised matrix multiplication and convolution.

use super::grouping::check_terms;
use super::shape::{self, Shape, distinct_axes, other_axes, pick, positions_along};
use super::window::Windows;
use super::{Binary, Result, Tensor, WindowAxis, require};
use crate::num::{FloatKind, ScalarType};

/// The axes of a `dot_general`, each pair as `[lhs, rhs]`. The result has the batch axes, then the
/// left operand's remaining axes, then the right one's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DotAxes {
    pub batch: [Vec<i64>; 2],
    pub contracting: [Vec<i64>; 2],
}

/// One operand's axes, by role.
struct DotOperand {
    batch: Shape,
    contracting: Shape,
    free: Shape,
}

impl DotAxes {
    /// Contracts one axis of each operand: `single(1, 0)` multiplies two matrices.
    pub fn single(lhs: i64, rhs: i64) -> Self {
        Self { contracting: [vec![lhs], vec![rhs]], ..Self::default() }
    }

    fn operands(&self, lhs: &[usize], rhs: &[usize]) -> Result<[DotOperand; 2]> {
        let operand = |side: usize, rank| -> Result<DotOperand> {
            let named =
                distinct_axes(&[&self.batch[side][..], &self.contracting[side]].concat(), rank)?;
            let (batch, contracting) = named.split_at(self.batch[side].len());
            let free = other_axes(&named, rank);
            Ok(DotOperand { batch: batch.into(), contracting: contracting.into(), free })
        };
        let (left, right) = (operand(0, lhs.len())?, operand(1, rhs.len())?);
        require!(
            pick(lhs, &left.batch) == pick(rhs, &right.batch)
                && pick(lhs, &left.contracting) == pick(rhs, &right.contracting),
            "the batching or contracting dimensions of {lhs:?} and {rhs:?} do not match"
        );
        Ok([left, right])
    }

    pub fn result_shape(&self, lhs: &[usize], rhs: &[usize]) -> Result<Shape> {
        let [left, right] = self.operands(lhs, rhs)?;
        let parts = [pick(lhs, &left.batch), pick(lhs, &left.free), pick(rhs, &right.free)];
        Ok(parts.into_iter().flatten().collect())
    }
}

/// The role of each axis of one tensor in a convolution. In the kernel, `batch` is the output
/// feature axis and `feature` the input feature axis.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConvAxes {
    pub batch: i64,
    pub feature: i64,
    pub spatial: Vec<i64>,
}

impl ConvAxes {
    pub fn nhwc() -> Self {
        Self { batch: 0, feature: 3, spatial: vec![1, 2] }
    }

    pub fn nchw() -> Self {
        Self { batch: 0, feature: 1, spatial: vec![2, 3] }
    }

    /// The layout of TensorFlow's filters.
    pub fn hwio() -> Self {
        Self { batch: 3, feature: 2, spatial: vec![0, 1] }
    }

    /// Batch, feature, then the spatial axes.
    fn in_order(&self, rank: usize) -> Result<Shape> {
        shape::check_one_per_axis("convolution dimensions", self.spatial.len() + 2, rank)?;
        distinct_axes(&[&[self.batch, self.feature], &self.spatial[..]].concat(), rank)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convolution {
    pub input: ConvAxes,
    pub kernel: ConvAxes,
    pub output: ConvAxes,
    /// One for each spatial axis. Each size must be the kernel's.
    pub window: Vec<WindowAxis>,
    /// The spatial axes, counted from 0, along which the kernel is flipped.
    pub reversed: Vec<usize>,
    pub feature_groups: i64,
    pub batch_groups: i64,
}

impl Convolution {
    pub fn result_shape(&self, input: &[usize], kernel: &[usize]) -> Result<Shape> {
        let rank = input.len();
        require!(kernel.len() == rank, "the input and the kernel differ in rank");
        let input = pick(input, &self.input.in_order(rank)?);
        let kernel = pick(kernel, &self.kernel.in_order(rank)?);
        require!(
            self.feature_groups.min(self.batch_groups) == 1,
            "group counts must be positive, and at most one of them above 1"
        );
        let (feature_groups, batch_groups) =
            (self.feature_groups as usize, self.batch_groups as usize);
        require!(
            input[0].is_multiple_of(batch_groups)
                && kernel[0].is_multiple_of(feature_groups * batch_groups),
            "the group count does not divide the batch or the output features"
        );
        require!(
            kernel[1].checked_mul(feature_groups) == Some(input[1]),
            "the input has {} features, but the kernel takes {feature_groups} groups of {}",
            input[1],
            kernel[1]
        );
        let sizes = self.window.iter().map(|axis| axis.size as usize);
        require!(sizes.eq(kernel[2..].iter().copied()), "the window does not match the kernel");
        let mut lengths = WindowAxis::result_shape(&self.window, &input[2..])?;
        lengths.insert_from_slice(0, &[input[0] / batch_groups, kernel[0]]);
        let mut result = Shape::from_elem(0, rank);
        for (axis, length) in self.output.in_order(rank)?.into_iter().zip(lengths) {
            result[axis] = length;
        }
        Ok(result)
    }
}

/// For each element of a result, the pairs of operand elements whose products it sums.
#[derive(Clone, Debug)]
pub struct Contraction {
    shape: Shape,
    /// Where each result element's terms start in each operand.
    firsts: [Vec<usize>; 2],
    /// The offsets of the terms from there. A convolution repeats the left ones at each element of
    /// its window.
    offsets: [Vec<usize>; 2],
    /// For a convolution: the windows, and each result element's placement among them.
    sliding: Option<(Windows, Vec<usize>)>,
}

impl Contraction {
    pub fn dot(lhs: &[usize], rhs: &[usize], axes: &DotAxes) -> Result<Self> {
        let (shape, [left, right]) = (axes.result_shape(lhs, rhs)?, axes.operands(lhs, rhs)?);
        let offsets =
            [positions_along(lhs, &left.contracting)?, positions_along(rhs, &right.contracting)?];
        check_terms(&shape, offsets[0].len())?;
        let (lhs_strides, rhs_strides) = (shape::strides(lhs)?, shape::strides(rhs)?);
        let still = |axes: &Shape| Shape::from_elem(0, axes.len());
        let steps = [
            [pick(&lhs_strides, &left.batch), pick(&lhs_strides, &left.free), still(&right.free)],
            [pick(&rhs_strides, &right.batch), still(&left.free), pick(&rhs_strides, &right.free)],
        ];
        let [lhs_firsts, rhs_firsts] = steps.map(|steps| {
            let steps: Shape = steps.into_iter().flatten().collect();
            shape::positions(&shape, |axis, coordinate| coordinate * steps[axis])
        });
        Ok(Self { shape, firsts: [lhs_firsts?, rhs_firsts?], offsets, sliding: None })
    }

    pub fn convolution(input: &[usize], kernel: &[usize], conv: &Convolution) -> Result<Self> {
        let (shape, rank) = (conv.result_shape(input, kernel)?, input.len());
        let (input_axes, kernel_axes) = (conv.input.in_order(rank)?, conv.kernel.in_order(rank)?);
        let input_strides = pick(&shape::strides(input)?, &input_axes);
        let kernel_strides = pick(&shape::strides(kernel)?, &kernel_axes);
        let (input, kernel) = (pick(input, &input_axes), pick(kernel, &kernel_axes));
        let windows = Windows::new(&conv.window, &input[2..], &input_strides[2..])?;

        let term_shape = [&kernel[2..], &[kernel[1]]].concat();
        let kernel_offsets = shape::positions(&term_shape, |axis, coordinate| {
            let flipped = conv.reversed.contains(&axis);
            let coordinate = if flipped { term_shape[axis] - 1 - coordinate } else { coordinate };
            coordinate * kernel_strides.get(axis + 2).unwrap_or(&kernel_strides[1])
        })?;
        check_terms(&shape, kernel_offsets.len())?;
        let feature_offsets = (0..kernel[1]).map(|feature| feature * input_strides[1]).collect();

        // Each group of output features reads its own part of the batch or of the input features.
        let group_width = kernel[0] / (conv.feature_groups * conv.batch_groups) as usize;
        let group_stride = match conv.batch_groups as usize {
            1 => kernel[1] * input_strides[1],
            groups => input[0] / groups * input_strides[0],
        };
        let mut roles = Shape::from_elem(0, rank);
        for (role, axis) in conv.output.in_order(rank)?.into_iter().enumerate() {
            roles[axis] = role;
        }
        let input_firsts = shape::positions(&shape, |axis, coordinate| match roles[axis] {
            0 => coordinate * input_strides[0],
            1 => coordinate / group_width * group_stride,
            _ => 0,
        })?;
        let kernel_firsts = shape::positions(&shape, |axis, coordinate| {
            if roles[axis] == 1 { coordinate * kernel_strides[0] } else { 0 }
        })?;
        let placement_strides = shape::strides(&windows.counts)?;
        let placements = shape::positions(&shape, |axis, coordinate| {
            roles[axis].checked_sub(2).map_or(0, |spatial| coordinate * placement_strides[spatial])
        })?;
        Ok(Self {
            shape,
            firsts: [input_firsts, kernel_firsts],
            offsets: [feature_offsets, kernel_offsets],
            sliding: Some((windows, placements)),
        })
    }

    /// The shape of the result.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many products each element of the result sums.
    pub fn terms_each(&self) -> usize {
        self.offsets[1].len()
    }

    /// Computes each element of the result from the pairs of elements that it multiplies. The
    /// operands must have the shapes that this was planned for; `padding` surrounds the left one.
    pub fn map<T: Copy, R>(
        &self,
        [lhs, rhs]: [&[T]; 2],
        padding: T,
        mut sum: impl FnMut(&[(T, T)]) -> R,
    ) -> Vec<R> {
        let (mut window, mut current, mut terms) = (Vec::new(), None, Vec::new());
        let mut lhs_offsets = self.offsets[0].clone();
        let element = |index: usize| {
            if let Some((windows, placements)) = &self.sliding
                && current.replace(placements[index]) != Some(placements[index])
            {
                windows.members(placements[index], &mut window);
                lhs_offsets.clear();
                for member in &window {
                    lhs_offsets.extend(self.offsets[0].iter().map(|at| member.saturating_add(*at)));
                }
            }
            let (lhs_first, rhs_first) = (self.firsts[0][index], self.firsts[1][index]);
            terms.clear();
            terms.extend(lhs_offsets.iter().zip(&self.offsets[1]).map(|(left, right)| {
                let left = lhs.get(left.saturating_add(lhs_first)).copied();
                (left.unwrap_or(padding), rhs[rhs_first + right])
            }));
            sum(&terms)
        };
        (0..self.firsts[0].len()).map(element).collect()
    }
}

impl Tensor {
    /// Converts both operands to `element`, then adds the rounded products in order, from zero.
    pub fn contract(&self, rhs: &Self, plan: &Contraction, element: ScalarType) -> Result<Self> {
        let (lhs, rhs) = (self.convert(element)?, rhs.convert(element)?);
        let operands = [lhs.bits(), rhs.bits()];
        let results = match element {
            // The usual type of large models gets the machine's own arithmetic.
            ScalarType::Float(FloatKind::F32) => plan.map(operands, 0, |terms| {
                let float = |bits: u64| f32::from_bits(bits as u32);
                let sum = terms.iter().fold(0.0, |sum, &(a, b)| sum + float(a) * float(b));
                if sum.is_nan() { f32::NAN } else { sum }.to_bits().into()
            }),
            _ => plan.map(operands, 0, |terms| {
                let products = terms.iter().map(|&(a, b)| Binary::Multiply.apply(element, a, b));
                products.fold(0, |sum, product| Binary::Add.apply(element, sum, product))
            }),
        };
        Self::new(element, plan.shape(), results)
    }
}
