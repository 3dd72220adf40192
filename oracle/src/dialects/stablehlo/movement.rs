//! Ops that make tensors, move their elements, or sum their products.

use std::rc::Rc;

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{self, Contraction, Movement, Tensor, TensorError, shape};

use super::{Inputs, are_indices_open, compute, operands};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&CONSTANT, crate::dialects::arith::constant);
    semantics.op(&IOTA, |machine, op| {
        compute(machine, op, |x| {
            Ok(Tensor::iota(x.element, &x.stated_shape()?, int(x.ir, op, "iota_dimension")?)?
                .into())
        })
    });
    semantics.op(&GET_DIMENSION_SIZE, |machine, op| {
        compute(machine, op, |x| {
            let length = x.shape(0)[shape::axis(int(x.ir, op, "dimension")?, x.shape(0).len())?];
            Ok(Tensor::from_ints(x.element, &[], &[length as i64])?.into())
        })
    });
    semantics.op(&RESHAPE, |machine, op| {
        compute(machine, op, |x| x.tensors[0].reshaped(&x.stated_shape()?))
    });
    semantics.op(&TRANSPOSE, |machine, op| {
        rearrange(machine, op, 1, |x| Movement::transpose(x.shape(0), &x.ints("permutation")?))
    });
    semantics.op(&BROADCAST_IN_DIM, |machine, op| {
        rearrange(machine, op, 1, |x| {
            Movement::broadcast_in_dim(
                x.shape(0),
                &x.stated_shape()?,
                &x.ints("broadcast_dimensions")?,
            )
        })
    });
    semantics.op(&BROADCAST, |machine, op| {
        rearrange(machine, op, 1, |x| {
            Movement::broadcast_to(x.shape(0), &[&x.sizes("broadcast_sizes")?, x.shape(0)].concat())
        })
    });
    semantics.op(&REVERSE, |machine, op| {
        rearrange(machine, op, 1, |x| Movement::reverse(x.shape(0), &x.ints("dimensions")?))
    });
    semantics.op(&SLICE, |machine, op| {
        rearrange(machine, op, 1, |x| {
            let [starts, limits, strides] = slice_bounds(x.ir, op)?;
            Movement::slice(x.shape(0), &starts, &limits, &strides)
        })
    });
    semantics.op(&DYNAMIC_SLICE, |machine, op| {
        rearrange(machine, op, 1, |x| {
            Movement::dynamic_slice(x.shape(0), &x.sizes("slice_sizes")?, &x.indices(1)?)
        })
    });
    semantics.op(&DYNAMIC_UPDATE_SLICE, |machine, op| {
        rearrange(machine, op, 2, |x| {
            Movement::dynamic_update(x.shape(0), x.shape(1), &x.indices(2)?)
        })
    });
    semantics.op(&PAD, |machine, op| {
        rearrange(machine, op, 2, |x| Movement::pad(x.shape(0), &padding(x.ir, op)?))
    });
    semantics.op(&CONCATENATE, |machine, op| {
        rearrange(machine, op, machine.ir.operands(op).len(), |x| {
            let shapes: List<&[usize]> = x.tensors.iter().map(|tensor| tensor.shape()).collect();
            Movement::concatenate(&shapes, int(x.ir, op, "dimension")?)
        })
    });
    semantics.op(&GATHER, |machine, op| {
        compute(machine, op, |x| {
            let (axes, sizes) = (index_axes(x.ir, op)?, x.sizes("slice_sizes")?);
            let movement = axes.gather(x.shape(0), x.shape(1), &x.indices(1)?, &sizes)?;
            let is_open = are_indices_open(x.ir, op, &x.tensors[1], x.tracking)?;
            Ok(x.tensors[0].moved(&movement).undecided_if(is_open))
        })
    });
    semantics.op(&DOT, |machine, op| {
        contract(machine, op, |ir, lhs, rhs| {
            Contraction::dot(lhs, rhs, &dot_axes(ir, op, lhs.len())?)
        })
    });
    semantics.same_as(&DOT_GENERAL, &DOT);
    semantics.op(&CONVOLUTION, |machine, op| {
        contract(machine, op, |ir, input, kernel| {
            Contraction::convolution(input, kernel, &convolution(ir, op, kernel)?)
        })
    });
}

impl Inputs<'_> {
    fn shape(&self, operand: usize) -> &[usize] {
        self.tensors[operand].shape()
    }

    fn stated_shape(&self) -> tensor::Result<tensor::Shape> {
        let shape = self.ir.sizes(self.ir.type_of(self.ir.result(self.op, 0)));
        shape.ok_or_else(|| TensorError::Invalid("the result needs a static shape".into()))
    }

    fn ints(&self, name: &str) -> tensor::Result<Vec<i64>> {
        ints(self.ir, self.op, name)
    }

    fn sizes(&self, name: &str) -> tensor::Result<tensor::Shape> {
        shape::from_lengths(&self.ints(name)?)
    }

    /// The nominal elements of all operands from `first` on.
    fn indices(&self, first: usize) -> tensor::Result<Vec<i64>> {
        let lists = self.tensors[first..].iter().map(|tensor| tensor.nominal().to_ints());
        Ok(lists.collect::<tensor::Result<Vec<_>>>()?.concat())
    }
}

/// Runs an op that moves the elements of its first `sources` operands. The rest are indices, and
/// if those are undecided so is the result.
fn rearrange(
    machine: &mut Machine,
    op: Op,
    sources: usize,
    plan: impl FnOnce(&Inputs) -> tensor::Result<Movement>,
) -> Step {
    compute(machine, op, |x| {
        let (sources, indices) = x.tensors.split_at(sources);
        let result = match sources {
            [only] => only.moved(&plan(x)?),
            _ => TensorValue::assemble(
                &plan(x)?,
                &sources.iter().map(Rc::as_ref).collect::<List<_>>(),
            )?,
        };
        Ok(result.undecided_if(indices.iter().any(|index| !index.is_exact())))
    })
}

fn contract(
    machine: &mut Machine,
    op: Op,
    plan: impl FnOnce(&Ir, &[usize], &[usize]) -> tensor::Result<Contraction>,
) -> Step {
    let (tensors, element) = (operands(machine, op)?, machine.result_element(op, 0)?);
    let plan = plan(machine.ir, tensors[0].shape(), tensors[1].shape()).or_stop(op)?;
    machine.spend_elements(op, plan.terms_each() * plan.shape().iter().product::<usize>())?;
    let tracking = machine.tracking(Tracking::Strict);
    // An algorithm may round the operands to formats that we do not model.
    let is_open = tracking != Tracking::Off
        && matches!(element, ScalarType::Float(_))
        && machine.ir.attr(op, "algorithm").is_some();
    let result = tensors[0].contract(&tensors[1], &plan, element, tracking);
    machine.give_tensor(op, result.map(|result| result.undecided_if(is_open)))
}
