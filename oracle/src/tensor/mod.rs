//! Tensors as the interpreter holds them: one legal value, and what else each element may be.
//!
//! The operations name no dialect. Each takes a [`Tracking`], which says how much freedom the
//! calling dialect states, and most ops are one call:
//!
//! | Op | Call |
//! |---|---|
//! | add, with NumPy broadcasting | `x.binary(Binary::Add, y, tracking)` |
//! | transpose, slice, gather... | `x.moved(&Movement::transpose(x.shape(), &[1, 0])?)` |
//! | pad, concatenate, update | `TensorValue::assemble(&Movement::pad(x.shape(), &padding)?, &[x, fill])` |
//! | sum, maximum | `x.reduce(Binary::Add, &Grouping::along(x.shape(), &[0])?, tracking)` |
//! | pooling | `x.reduce(Binary::Maximum, &Grouping::windows(x.shape(), &window)?, tracking)` |
//! | matrix product, convolution | `x.contract(y, &Contraction::dot(..)?, element, tracking)` |
//!
//! Composite ops such as a mean or a softmax are sequences of these, and inherit their bounds.
//! Operands that steer an op (shapes, axes, indices, conditions) are read with
//! [`TensorValue::decided`].

mod accumulate;
mod elementwise;
mod interpret;
mod reduce;
#[cfg(test)]
mod tests;

pub(crate) use interpret::register;
pub use interpret::{OrStop, literal_type};

use std::borrow::Cow;
use std::fmt;

use passfuzz_engine::num::{Float, ScalarType};
use passfuzz_engine::tensor::{Movement, Result, Tensor};

use crate::freedom::{FloatSet, Freedom};

#[derive(Clone, Debug, PartialEq)]
pub struct TensorValue {
    nominal: Tensor,
    /// One for each element, or empty if all are exact. Only floats are ever `Within`.
    freedom: Vec<Freedom>,
}

impl TensorValue {
    pub fn exact(nominal: Tensor) -> Self {
        Self { nominal, freedom: Vec::new() }
    }

    /// Any tensor of the same shape and type.
    pub fn undecided(nominal: Tensor) -> Self {
        Self::with_freedom(nominal, |_| Freedom::Undecided)
    }

    pub fn undecided_if(self, is_open: bool) -> Self {
        if is_open { Self::undecided(self.nominal) } else { self }
    }

    /// `freedom` is asked about each row-major position.
    pub fn with_freedom(nominal: Tensor, freedom: impl FnMut(usize) -> Freedom) -> Self {
        Self { freedom: unless_exact(nominal.len(), freedom), nominal }
    }

    /// A float tensor whose elements may be anything in `values(position)`.
    pub fn within(nominal: Tensor, mut values: impl FnMut(usize) -> FloatSet) -> Self {
        let around = |at| Freedom::around(nominal.number(at), values(at));
        Self { freedom: unless_exact(nominal.len(), around), nominal }
    }

    fn from_parts(nominal: Tensor, freedom: Vec<Freedom>) -> Self {
        let is_exact = freedom.iter().all(|freedom| matches!(freedom, Freedom::Exact));
        Self { nominal, freedom: if is_exact { Vec::new() } else { freedom } }
    }

    #[inline]
    pub fn nominal(&self) -> &Tensor {
        &self.nominal
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.nominal.shape()
    }

    #[inline]
    pub fn element(&self) -> ScalarType {
        self.nominal.element()
    }

    #[inline]
    pub fn freedom(&self, position: usize) -> Freedom {
        self.freedom.get(position).copied().unwrap_or(Freedom::Exact)
    }

    /// Every value that the element at `position` of a float tensor may have.
    #[inline]
    pub fn values(&self, position: usize) -> FloatSet {
        self.freedom(position).values(self.nominal.number(position))
    }

    #[inline]
    pub fn is_exact(&self) -> bool {
        self.freedom.is_empty()
    }

    /// Whether comparing with it can fail by an element. An empty tensor has none to compare.
    pub fn is_constrained(&self) -> bool {
        (0..self.nominal.len()).any(|at| self.freedom(at) != Freedom::Undecided)
    }

    /// The tensor, if it has no freedom. A run that is steered by any other is inconclusive.
    pub fn decided(&self) -> Option<&Tensor> {
        self.is_exact().then_some(&self.nominal)
    }

    /// The tensor with one spelling for zero and one for NaN, if that leaves it no freedom. Two
    /// runs that agree get the same bits, so this is what to hash.
    pub fn canonical(&self) -> Option<Tensor> {
        let ScalarType::Float(kind) = self.element() else { return self.decided().cloned() };
        let canonical = |at| {
            let is_settled = self.freedom(at) == Freedom::Exact || self.values(at).is_one_number();
            is_settled.then(|| Float::from_f64(kind, self.nominal.number(at) + 0.0).bits())
        };
        let bits = (0..self.nominal.len()).map(canonical).collect::<Option<_>>()?;
        Tensor::new(self.element(), self.shape(), bits).ok()
    }

    /// Whether the nominal value of `new` is among this one's possible values.
    pub fn admits(&self, new: &Self) -> bool {
        self.element() == new.element()
            && self.shape() == new.shape()
            && self.first_difference(new).is_none()
    }

    /// The first position where a tensor of the same shape and type is not admitted.
    pub fn first_difference(&self, new: &Self) -> Option<usize> {
        let is_float = matches!(self.element(), ScalarType::Float(_));
        let mut pairs = self.nominal.bits().iter().zip(new.nominal.bits()).enumerate();
        pairs.position(|(at, (old_bits, new_bits))| {
            old_bits != new_bits
                && self.freedom(at) != Freedom::Undecided
                && !(is_float && self.values(at).contains(new.nominal.number(at)))
        })
    }

    /// This value, which may also be anything that `other` may. The shapes and types must match.
    pub fn or(&self, other: &Self) -> Self {
        let nominal = self.nominal.clone();
        if matches!(self.element(), ScalarType::Float(_)) {
            return Self::within(nominal, |at| self.values(at).union(other.values(at)));
        }
        Self::with_freedom(nominal, |at| {
            let agree = self.nominal.bits()[at] == other.nominal.bits()[at];
            exact_if(agree && self.is_exact_at(at) && other.is_exact_at(at))
        })
    }

    pub fn reshaped(&self, shape: &[usize]) -> Result<Self> {
        Ok(Self { nominal: self.nominal.reshaped(shape)?, freedom: self.freedom.clone() })
    }

    /// Carries out a movement that was planned for this tensor's shape alone.
    pub fn moved(&self, movement: &Movement) -> Self {
        let freedom = if self.is_exact() { Vec::new() } else { movement.apply(&[&self.freedom]) };
        Self::from_parts(self.nominal.moved(movement), freedom)
    }

    /// Carries out a movement that draws on several tensors, such as a concatenation.
    pub fn assemble(movement: &Movement, inputs: &[&Self]) -> Result<Self> {
        let nominals: Vec<&Tensor> = inputs.iter().map(|input| input.nominal()).collect();
        let nominal = Tensor::assemble(movement, &nominals)?;
        if inputs.iter().all(|input| input.is_exact()) {
            return Ok(Self::exact(nominal));
        }
        let all =
            inputs.iter().flat_map(|input| (0..input.nominal.len()).map(|at| input.freedom(at)));
        Ok(Self::from_parts(nominal, movement.apply(&[&all.collect::<Vec<_>>()])))
    }

    /// Broadcasts as NumPy does. It costs nothing if the shape is already right.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Cow<'_, Self>> {
        if self.shape() == shape {
            return Ok(Cow::Borrowed(self));
        }
        Ok(Cow::Owned(self.moved(&Movement::broadcast_to(self.shape(), shape)?)))
    }

    /// The element at a row-major position, as a tensor of rank 0.
    pub fn scalar_at(&self, position: usize) -> Result<Self> {
        let bits = self.nominal.bits().get(position).copied().into_iter().collect();
        let freedom = self.freedom.get(position).copied().into_iter().collect();
        Ok(Self::from_parts(Tensor::new(self.element(), &[], bits)?, freedom))
    }

    /// The tensor whose elements are those of `scalars`, which have rank 0.
    pub fn from_scalars<'a>(
        element: ScalarType,
        shape: &[usize],
        scalars: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self> {
        let elements =
            |scalar: &'a Self| scalar.nominal.bits().iter().map(|&bits| (bits, scalar.freedom(0)));
        let (bits, freedom) = scalars.into_iter().flat_map(elements).unzip();
        Ok(Self::from_parts(Tensor::new(element, shape, bits)?, freedom))
    }

    #[inline]
    fn is_exact_at(&self, position: usize) -> bool {
        matches!(self.freedom(position), Freedom::Exact)
    }
}

/// The freedom at each position, or nothing if all are exact.
#[inline]
fn unless_exact(count: usize, mut freedom: impl FnMut(usize) -> Freedom) -> Vec<Freedom> {
    let mut all = Vec::new();
    for at in 0..count {
        let own = freedom(at);
        if !matches!(own, Freedom::Exact) {
            all.resize(count, Freedom::Exact);
            all[at] = own;
        }
    }
    all
}

fn exact_if(is_exact: bool) -> Freedom {
    if is_exact { Freedom::Exact } else { Freedom::Undecided }
}

impl From<Tensor> for TensorValue {
    fn from(nominal: Tensor) -> Self {
        Self::exact(nominal)
    }
}

/// The nominal value, as an MLIR literal.
impl fmt::Display for TensorValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nominal.fmt(f)
    }
}
