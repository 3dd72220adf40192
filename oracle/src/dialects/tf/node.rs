//! One op while it runs: its operands, attributes and results.

use std::rc::Rc;

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::{Tensor, TensorError};

use crate::prelude::*;

/// Why an op gave no result. It lets `?` pass on the errors of kernels and of the machine alike.
pub enum Fault {
    Kernel(TensorError),
    Stop(Box<Stop>),
}

pub type Computed<T = TensorValue> = Result<T, Fault>;

impl Fault {
    /// A failure that the op's meaning includes.
    pub fn error(message: impl Into<String>) -> Self {
        Self::Kernel(TensorError::Invalid(message.into()))
    }
}

impl From<TensorError> for Fault {
    fn from(error: TensorError) -> Self {
        Self::Kernel(error)
    }
}

impl From<Box<Stop>> for Fault {
    fn from(stop: Box<Stop>) -> Self {
        Self::Stop(stop)
    }
}

pub struct Node<'m, 'a> {
    pub machine: &'m mut Machine<'a>,
    pub ir: &'a Ir,
    pub op: Op,
    pub inputs: &'a [Value],
    pub tracking: Tracking,
}

impl<'a> Node<'_, 'a> {
    /// Runs `op` by `meaning`, with the freedom that TensorFlow takes.
    #[inline]
    pub fn run<T>(
        machine: &mut Machine<'a>,
        op: Op,
        meaning: impl FnOnce(&mut Node<'_, 'a>) -> Computed<T>,
    ) -> Step<T> {
        let (ir, tracking) = (machine.ir, machine.tracking(Tracking::Relaxed));
        let inputs = ir.operands(op);
        meaning(&mut Node { machine, ir, op, inputs, tracking }).or_else(|fault| match fault {
            Fault::Kernel(error) => Err(error).or_stop(op),
            Fault::Stop(stop) => Err(stop),
        })
    }

    pub fn stop<T>(&self, kind: StopKind, reason: &'static str) -> Computed<T> {
        Ok(kind.at(self.op, reason)?)
    }

    pub fn input(&self, index: usize) -> Computed<Value> {
        let missing = || self.stop(StopKind::Unsupported, "it has too few operands");
        self.inputs.get(index).copied().map_or_else(missing, Ok)
    }

    pub fn val(&self, index: usize) -> Computed<&Val> {
        Ok(self.machine.get(self.input(index)?))
    }

    pub fn tensor(&self, index: usize) -> Computed<Rc<TensorValue>> {
        Ok(self.machine.tensor_in(self.op, self.input(index)?)?)
    }

    /// An operand that steers the op, such as a shape.
    pub fn ints(&self, index: usize) -> Computed<Vec<i64>> {
        Ok(self.machine.decided_ints(self.op, self.input(index)?)?)
    }

    /// An operand that steers the op and has one element.
    pub fn int(&self, index: usize) -> Computed<i64> {
        match self.ints(index)?[..] {
            [only] => Ok(only),
            _ => Err(Fault::error(format!("operand #{index} must have one element"))),
        }
    }

    pub fn flag(&self, name: &str) -> bool {
        tf::flag(self.ir, self.op, name)
    }

    /// A boolean attribute that is true unless it is given.
    pub fn flag_or_true(&self, name: &str) -> bool {
        self.ir.attr(self.op, name).is_none() || self.flag(name)
    }

    /// An integer attribute; 0 if it is absent.
    pub fn int_attr(&self, name: &str) -> i64 {
        self.ir.attr(self.op, name).and_then(|attr| self.ir.as_i64(attr)).unwrap_or(0)
    }

    pub fn float_attr(&self, name: &str, default: f64) -> f64 {
        let value = self.ir.attr(self.op, name).and_then(|attr| self.ir.as_float(attr));
        value.map_or(default, Float::to_f64)
    }

    /// A list attribute; empty if it is absent.
    pub fn int_list(&self, name: &str) -> Shape {
        tf::int_list(self.ir, self.op, name).unwrap_or_default()
    }

    pub fn outputs(&self) -> ValueRange {
        self.ir.results(self.op)
    }

    pub fn output_element(&self, index: usize) -> Computed<ScalarType> {
        Ok(self.machine.result_element(self.op, index)?)
    }

    /// Fails unless `val` is a value of the static type `ty`.
    pub fn check_fit(&self, val: &Val, ty: Type) -> Computed<()> {
        if let Some(tensor) = val.as_object::<TensorValue>() {
            demand!(
                tensor.fits(self.ir, ty),
                "a {} is not a {}",
                self.ir.show_type(self.ir.type_of_tensor(tensor.nominal())),
                self.ir.show_type(ty)
            );
        }
        Ok(())
    }

    /// Sets all results to values that exist already.
    pub fn forward(&mut self, vals: impl IntoIterator<Item = Val>) -> Computed<()> {
        let mut vals = vals.into_iter();
        for output in self.outputs() {
            let val = vals.next().ok_or_else(|| Fault::error("it has too many results"))?;
            self.check_fit(&val, self.ir.type_of(output))?;
            self.machine.set(output, val);
        }
        demand!(vals.next().is_none(), "it has too few results");
        Ok(())
    }

    /// Sets all results to new tensors, and pays for them.
    pub fn give<const N: usize>(&mut self, tensors: [TensorValue; N]) -> Computed<()> {
        let count = tensors.iter().map(|tensor| tensor.nominal().len()).sum();
        self.machine.spend_elements(self.op, count)?;
        self.forward(tensors.map(Val::from))
    }
}

/// `number` as a tensor of rank 0.
pub(super) fn scalar(element: ScalarType, number: f64) -> Computed {
    Ok(Tensor::from_floats(element, &[], &[number])?.into())
}

pub(super) fn zeros(element: ScalarType, shape: &[usize]) -> Computed {
    Ok(Tensor::splat(element, shape, 0)?.into())
}

pub(super) fn is_float(element: ScalarType) -> bool {
    matches!(element, ScalarType::Float(_))
}

pub(super) fn signed(shape: &[usize]) -> Vec<i64> {
    shape.iter().map(|&length| length as i64).collect()
}
