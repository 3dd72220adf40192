//! Tensors as types and constants of the IR.

use super::{Result, Shape, Tensor, TensorError};
use crate::ir::{Attr, Context, Type, short_list};

impl Context {
    /// The type of tensors of a shape that the kernels computed.
    pub fn sized_tensor_type(&self, shape: &[usize], element: Type) -> Type {
        self.tensor_type(&short_list(shape.iter().map(|&length| length as i64)), element)
    }

    /// The shape of `ty` as the kernels take it, if all its dimensions are known.
    pub fn sizes(&self, ty: Type) -> Option<Shape> {
        Some(short_list(self.static_shape(ty)?.iter().map(|&length| length as usize)))
    }

    pub fn type_of_tensor(&self, tensor: &Tensor) -> Type {
        self.sized_tensor_type(tensor.shape(), Type::scalar(tensor.element()))
    }

    /// The `dense<...>` attribute that holds `tensor`.
    pub fn tensor_attr(&self, tensor: &Tensor) -> Attr {
        self.dense_attr(self.type_of_tensor(tensor), tensor.bits())
    }

    /// The tensor that a `dense<...>` attribute holds.
    pub fn to_tensor(&self, attr: Attr) -> Result<Tensor> {
        let parts = self.as_dense(attr).and_then(|(ty, words)| {
            Some((self.element_type(ty).as_scalar()?, self.sizes(ty)?, words))
        });
        match parts {
            Some((element, shape, &[bits])) => Tensor::splat(element, &shape, bits),
            Some((element, shape, words)) => Tensor::new(element, &shape, words.to_vec()),
            None => Err(TensorError::Invalid("expected a dense tensor of numbers".into())),
        }
    }
}
