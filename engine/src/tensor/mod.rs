//! Concrete tensors and their kernels, shared by every tensor dialect, the folders and the oracle.
//!
//! Kernels that only decide *which* elements meet are plans over row-major positions, and know
//! nothing of what an element is. The oracle runs the same plans over its per-element freedom.
//!
//! | To | Use |
//! |---|---|
//! | compute elementwise, with NumPy broadcasting | [`Unary`], [`Binary`], [`Comparison`] |
//! | transpose, broadcast, slice, pad, join, gather | [`Movement`], then [`Tensor::moved`] |
//! | reduce or pool | [`Grouping`], then [`Tensor::reduce`] |
//! | multiply matrices or convolve | [`Contraction`], then [`Tensor::contract`] |
//! | find a result's shape without computing it | [`shape`], and each `result_shape` method |
//!
//! Shapes are `usize`. Whatever comes from a program (axes, bounds, indices) is `i64`, and is
//! checked here, so callers need not validate it first.

mod attribute;
mod contraction;
mod convert;
mod elementwise;
mod grouping;
mod indexing;
mod movement;
pub mod shape;
#[cfg(test)]
mod tests;
mod window;

pub use contraction::{Contraction, ConvAxes, Convolution, DotAxes};
pub use convert::{convert_element, reduce_precision};
pub use elementwise::{Binary, Comparison, Unary};
pub use grouping::Grouping;
pub use indexing::IndexAxes;
pub use movement::Movement;
pub use shape::{Padding, Shape};
pub use window::WindowAxis;

use std::borrow::Cow;
use std::fmt;

use crate::num::{Float, Int, ScalarType};

/// No tensor is larger, so that a hostile shape is an error and not an allocation.
pub const MAX_ELEMENTS: usize = 1 << 24;

/// No reduction or contraction has more terms in all.
pub const MAX_TERMS: usize = 1 << 31;

/// The position of an element that lies in a window's padding. It is beyond the end of any tensor.
pub const PADDING: usize = usize::MAX;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TensorError {
    /// The operands do not fit the operation.
    #[error("{0}")]
    Invalid(String),
    /// The operation may be valid, but is beyond [`MAX_ELEMENTS`] or [`MAX_TERMS`].
    #[error("the tensor is too large to compute")]
    TooLarge,
}

impl From<TensorError> for String {
    fn from(error: TensorError) -> Self {
        error.to_string()
    }
}

pub type Result<T> = std::result::Result<T, TensorError>;

/// Returns [`TensorError::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::tensor::TensorError::Invalid(format!($($message)+)));
        }
    };
}
use require;

/// Elements in row-major order, each as its bits. Bits above the element's width are zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tensor {
    element: ScalarType,
    shape: Shape,
    bits: Vec<u64>,
}

impl Tensor {
    /// Keeps the low bits of each element, so a negative integer may be passed `as u64`.
    pub fn new(element: ScalarType, shape: &[usize], mut bits: Vec<u64>) -> Result<Self> {
        require!(element.width() <= 64, "tensors of {element} are not supported");
        let count = shape::element_count(shape)?;
        require!(bits.len() == count, "{} elements do not fill shape {shape:?}", bits.len());
        let mask = u64::MAX >> (64 - element.width());
        bits.iter_mut().for_each(|bits| *bits &= mask);
        Ok(Self { element, shape: Shape::from_slice(shape), bits })
    }

    pub fn splat(element: ScalarType, shape: &[usize], bits: u64) -> Result<Self> {
        Self::new(element, shape, vec![bits; shape::element_count(shape)?])
    }

    /// Integers wrap to the element type, and are rounded if that is a float.
    pub fn from_ints(element: ScalarType, shape: &[usize], values: &[i64]) -> Result<Self> {
        let bits = values.iter().map(|&value| value as u64).collect();
        Self::new(ScalarType::Index, shape, bits)?.convert(element)
    }

    /// Each value is converted as [`convert_element`] does.
    pub fn from_floats(element: ScalarType, shape: &[usize], values: &[f64]) -> Result<Self> {
        let bits = values.iter().map(|value| value.to_bits()).collect();
        Self::new(ScalarType::Float(crate::num::FloatKind::F64), shape, bits)?.convert(element)
    }

    /// Each element is its own coordinate along `axis`.
    pub fn iota(element: ScalarType, shape: &[usize], axis: i64) -> Result<Self> {
        let length = shape[shape::axis(axis, shape.len())?];
        let spread = Movement::broadcast_in_dim(&[length], shape, &[axis])?;
        let counting: Vec<i64> = (0..length as i64).collect();
        Ok(Self::from_ints(element, &[length], &counting)?.moved(&spread))
    }

    #[inline]
    pub fn element(&self) -> ScalarType {
        self.element
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    #[inline]
    pub fn bits(&self) -> &[u64] {
        &self.bits
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bits.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bits.is_empty()
    }

    /// The bits that all elements share, if there are elements and they do.
    pub fn splat_bits(&self) -> Option<u64> {
        let (&first, rest) = self.bits.split_first()?;
        rest.iter().all(|&bits| bits == first).then_some(first)
    }

    /// The elements of an integer tensor. Unsigned values beyond `i64` saturate.
    pub fn to_ints(&self) -> Result<Vec<i64>> {
        require!(!is_float(self.element), "expected integers, found {}", self.element);
        let saturated = |&bits| integer_value(self.element, bits).min(i64::MAX.into()) as i64;
        Ok(self.bits.iter().map(saturated).collect())
    }

    /// The element at a row-major position, rounded if it is an integer beyond 2^53.
    #[inline]
    pub fn number(&self, position: usize) -> f64 {
        match self.element {
            ScalarType::Float(kind) => Float::from_bits(kind, self.bits[position]).to_f64(),
            element => integer_value(element, self.bits[position]) as f64,
        }
    }

    pub fn reshaped(&self, shape: &[usize]) -> Result<Self> {
        shape::check_reshape(&self.shape, shape)?;
        Self::new(self.element, shape, self.bits.clone())
    }

    /// Carries out a movement that was planned for this tensor's shape alone.
    pub fn moved(&self, movement: &Movement) -> Self {
        self.with_elements(movement.shape(), movement.apply(&[&self.bits]))
    }

    /// Carries out a movement that draws on several tensors, such as a concatenation.
    pub fn assemble(movement: &Movement, inputs: &[&Self]) -> Result<Self> {
        require!(!inputs.is_empty(), "there must be at least one input");
        inputs.iter().try_for_each(|input| inputs[0].check_same_element(input))?;
        let parts: Vec<&[u64]> = inputs.iter().map(|input| input.bits()).collect();
        let count: usize = parts.iter().map(|part| part.len()).sum();
        require!(count == movement.input_count(), "the inputs do not have the expected shapes");
        Ok(inputs[0].with_elements(movement.shape(), movement.apply(&parts)))
    }

    /// Broadcasts as NumPy does. It costs nothing if the shape is already right.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Cow<'_, Self>> {
        if self.shape() == shape {
            return Ok(Cow::Borrowed(self));
        }
        Ok(Cow::Owned(self.moved(&Movement::broadcast_to(&self.shape, shape)?)))
    }

    fn with_elements(&self, shape: &[usize], bits: Vec<u64>) -> Self {
        Self { element: self.element, shape: Shape::from_slice(shape), bits }
    }

    fn check_same_element(&self, other: &Self) -> Result<()> {
        let (ours, theirs) = (self.element, other.element);
        require!(ours == theirs, "the element types {ours} and {theirs} differ");
        Ok(())
    }

    fn write_nested(&self, f: &mut fmt::Formatter<'_>, axis: usize, bits: &[u64]) -> fmt::Result {
        let Some(&length) = self.shape.get(axis) else {
            return match self.element {
                ScalarType::Float(kind) => write!(f, "{}", Float::from_bits(kind, bits[0])),
                ScalarType::BOOL => write!(f, "{}", bits[0] != 0),
                element => write!(f, "{}", integer_value(element, bits[0])),
            };
        };
        for (row, part) in bits.chunks(bits.len() / length).enumerate() {
            f.write_str(if row == 0 { "[" } else { ", " })?;
            self.write_nested(f, axis + 1, part)?;
        }
        f.write_str("]")
    }
}

/// An MLIR literal with every element spelled out: `dense<[1, 1]> : tensor<2xi32>`.
impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("dense<")?;
        if !self.is_empty() {
            self.write_nested(f, 0, &self.bits)?;
        }
        f.write_str("> : tensor<")?;
        self.shape.iter().try_for_each(|length| write!(f, "{length}x"))?;
        write!(f, "{}>", self.element)
    }
}

#[inline]
fn is_float(element: ScalarType) -> bool {
    matches!(element, ScalarType::Float(_))
}

/// The number that an integer element stands for. Signless integers other than `i1` are signed.
#[inline]
pub fn integer_value(element: ScalarType, bits: u64) -> i128 {
    if element.is_unsigned() {
        bits.into()
    } else {
        Int::new(element.width(), bits.into()).signed()
    }
}
