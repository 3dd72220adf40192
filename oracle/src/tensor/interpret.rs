//! Tensors as the values of a run, and what the semantics of a tensor op ask of the [`Machine`]:
//!
//! ```text
//! let (x, y) = (machine.tensor(op, 0)?, machine.tensor(op, 1)?);
//! machine.give_tensor(op, x.binary(Binary::Add, &y, machine.tracking(Tracking::Strict)))
//! ```

use std::any::Any;
use std::hash::BuildHasher;
use std::rc::Rc;

use passfuzz_engine::tensor::{self, Tensor, TensorError};
use rustc_hash::FxBuildHasher;

use crate::prelude::*;

/// How many elements, or terms of a sum, cost about as much time as one scalar op.
const ELEMENTS_PER_FUEL: usize = 8;

/// The size that an argument gets along a dimension that its type leaves open.
const OPEN_DIMENSION: i64 = 2;

pub(crate) fn register(semantics: &mut Semantics) {
    semantics.value_kind(ValueKind {
        literal_type,
        value: |machine, literal, ty| {
            let value = TensorValue::exact(machine.ir.to_tensor(literal).ok()?);
            value.fits(machine.ir, ty).then(|| value.into())
        },
    });
}

/// The type of a literal for a tensor of numbers of type `ty`, whose shape may be open.
pub fn literal_type(context: &Context, ty: Type) -> Option<Type> {
    let element = context.element_type(ty);
    if !context.is_tensor(ty) || element.as_scalar()?.width() > 64 {
        return None;
    }
    if context.static_shape(ty).is_some() {
        return Some(ty);
    }
    let closed = |&size: &i64| if size == DYNAMIC { OPEN_DIMENSION } else { size };
    let shape: Shape = context.shape(ty).unwrap_or(&[DYNAMIC]).iter().map(closed).collect();
    Some(context.tensor_type(&shape, element))
}

impl TensorValue {
    /// Whether it is a value of the static type `ty`. An element type that is no number, such as a
    /// quantized one, is left to its dialect.
    pub fn fits(&self, context: &Context, ty: Type) -> bool {
        let fits_size =
            |(&size, &length): (&i64, &usize)| size == DYNAMIC || size as usize == length;
        let fits_shape = |shape: &[i64]| {
            shape.len() == self.shape().len() && shape.iter().zip(self.shape()).all(fits_size)
        };
        let Some(TypeData::Tensor { shape, element, .. }) = context.type_data(ty) else {
            return false;
        };
        element.as_scalar().is_none_or(|element| element == self.element())
            && shape.as_deref().is_none_or(fits_shape)
    }
}

impl Object for TensorValue {
    fn compare(&self, new: &Val) -> Comparison {
        match new.as_object::<Self>() {
            Some(new) if self.admits(new) && self.is_constrained() => Comparison::Agrees,
            Some(new) if self.admits(new) => Comparison::Unconstrained,
            _ => Comparison::Differs,
        }
    }

    fn digest(&self) -> Option<u64> {
        self.canonical().map(|tensor| FxBuildHasher.hash_one(tensor))
    }

    fn show(&self, _: &Context, _: Option<Type>) -> String {
        self.to_string()
    }
}

impl From<TensorValue> for Val {
    fn from(value: TensorValue) -> Self {
        Self::object(value)
    }
}

impl From<Tensor> for Val {
    fn from(tensor: Tensor) -> Self {
        Self::object(TensorValue::exact(tensor))
    }
}

impl Val {
    /// A handle on the tensor that this is, which does not borrow the machine.
    #[inline]
    pub fn to_tensor(&self) -> Option<Rc<TensorValue>> {
        match self {
            Self::Object(object) => (object.clone() as Rc<dyn Any>).downcast().ok(),
            _ => None,
        }
    }
}

/// Ends the run where a kernel fails.
pub trait OrStop<T> {
    /// Operands that do not fit are an error of the program; a tensor that is too large is a limit.
    fn or_stop(self, op: Op) -> Step<T>;
}

impl<T> OrStop<T> for tensor::Result<T> {
    #[inline]
    fn or_stop(self, op: Op) -> Step<T> {
        self.or_else(|error| match error {
            TensorError::Invalid(message) => StopKind::Error.at(op, message),
            TensorError::TooLarge => StopKind::Limit.at(op, error.to_string()),
        })
    }
}

impl Machine<'_> {
    /// The freedom that a dialect states, or none in a run that makes one legal choice.
    #[inline]
    pub fn tracking(&self, stated: Tracking) -> Tracking {
        if self.state.mode == Mode::Nominal { Tracking::Off } else { stated }
    }

    /// An operand that is a tensor.
    #[inline]
    pub fn tensor(&self, op: Op, index: usize) -> Step<Rc<TensorValue>> {
        self.tensor_in(op, self.ir.operand(op, index))
    }

    pub fn tensors(&self, op: Op, values: &[Value]) -> Step<List<Rc<TensorValue>>> {
        let mut tensors = List::new();
        for &value in values {
            tensors.push(self.tensor_in(op, value)?);
        }
        Ok(tensors)
    }

    /// The tensor that `value` holds, on behalf of `op`.
    #[inline]
    pub fn tensor_in(&self, op: Op, value: Value) -> Step<Rc<TensorValue>> {
        self.expect_tensor(op, self.get(value), self.ir.type_of(value))
    }

    /// `val` as a tensor. One that is wholly undecided takes its shape from the static type `ty`.
    pub fn expect_tensor(&self, op: Op, val: &Val, ty: Type) -> Step<Rc<TensorValue>> {
        if let Some(tensor) = val.to_tensor() {
            return Ok(tensor);
        }
        match (val, self.ir.element_type(ty).as_scalar(), self.ir.sizes(ty)) {
            (Val::Undecided | Val::Poison, Some(element), Some(shape)) => {
                Ok(Rc::new(TensorValue::undecided(Tensor::splat(element, &shape, 0).or_stop(op)?)))
            }
            (Val::Undecided | Val::Poison, ..) => {
                StopKind::Undecided.at(op, "the shape of a tensor")
            }
            _ => self.unsupported_types(op),
        }
    }

    /// The elements of an integer tensor that steers `op`, such as a shape, indices or a condition.
    pub fn decided_ints(&self, op: Op, value: Value) -> Step<Vec<i64>> {
        match self.tensor_in(op, value)?.decided() {
            Some(tensor) => tensor.to_ints().or_stop(op),
            None => StopKind::Undecided.at(op, "a tensor that steers it"),
        }
    }

    /// The element type of a result, if it is one that tensors can hold.
    pub fn result_element(&self, op: Op, index: usize) -> Step<ScalarType> {
        let element = self.ir.element_type(self.ir.type_of(self.ir.result(op, index))).as_scalar();
        element
            .filter(|element| element.width() <= 64)
            .map_or_else(|| self.unsupported_types(op), Ok)
    }

    /// Pays for work on many elements. A reduction or a contraction does so before it starts.
    #[inline]
    pub fn spend_elements(&mut self, op: Op, count: usize) -> Step {
        self.spend(op, (count / ELEMENTS_PER_FUEL) as u64)
    }

    /// Sets the first result of `op` to what a kernel gave.
    #[inline]
    pub fn give_tensor(&mut self, op: Op, outcome: tensor::Result<TensorValue>) -> Step {
        self.give_tensors(op, [outcome.or_stop(op)?])
    }

    /// Sets the results of `op` and pays for them. One that does not fit its type is an error.
    pub fn give_tensors(&mut self, op: Op, tensors: impl IntoIterator<Item = TensorValue>) -> Step {
        let ir = self.ir;
        for (result, tensor) in ir.results(op).zip(tensors) {
            self.spend_elements(op, tensor.nominal().len())?;
            if !tensor.fits(ir, ir.type_of(result)) {
                let [found, wanted] = [ir.type_of_tensor(tensor.nominal()), ir.type_of(result)]
                    .map(|ty| ir.show_type(ty));
                return StopKind::Error
                    .at(op, format!("it gives a {found}, which is not a {wanted}"));
            }
            self.set(result, tensor.into());
        }
        Ok(())
    }
}
