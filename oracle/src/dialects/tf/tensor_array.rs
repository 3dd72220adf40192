//! TensorArrays. Each slot is a resource of its own to the race check, so only the flow that
//! orders a write before the read of the same slot matters.

use std::rc::Rc;

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::{Binary, Tensor, TensorError, shape};

use super::math::F32;
use super::node::{is_float, scalar, signed, zeros};
use super::resources::{Handle, Resource};
use super::shaping::{concatenate, row, stack};
use super::slicing::slice;
use super::{Computed, Fault, Node};
use crate::Access;
use crate::prelude::*;

const MAX_SLOTS: usize = 1 << 20;

// The parts of an array for the race check: whether it is open, its size, and then its slots.
const EXISTENCE: usize = 0;
const SIZE: usize = 1;
const FIRST_SLOT: usize = 2;

#[derive(Clone, Debug, Default)]
struct Slot {
    value: Option<Rc<TensorValue>>,
    was_read: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Array {
    element: ScalarType,
    /// What is known of the shape of each slot.
    element_shape: Option<Shape>,
    slots: Vec<Slot>,
    can_grow: bool,
    clears: bool,
    has_one_shape: bool,
    /// Whether writes add up, as they do in a gradient array.
    accumulates: bool,
    /// The gradient array of each source.
    gradients: Vec<(Option<Attr>, Handle)>,
}

impl Array {
    /// Combines what is known of the element shape with `shape`.
    fn learn(&mut self, shape: Option<&[i64]>) -> Computed<()> {
        self.check_shape(shape)?;
        if let Some(shape) = shape {
            let known = self.element_shape.get_or_insert_with(|| shape.into());
            known.iter_mut().zip(shape).for_each(|(known, &size)| *known = size.max(*known));
        }
        Ok(())
    }

    fn check_shape(&self, shape: Option<&[i64]>) -> Computed<()> {
        let fits = tf::are_compatible_shapes(self.element_shape.as_deref(), shape);
        demand!(fits, "the array has another element shape");
        Ok(())
    }

    fn static_shape(&self) -> Computed<shape::Shape> {
        let known = self.element_shape.as_deref().filter(|shape| !shape.contains(&DYNAMIC));
        Ok(shape::from_lengths(known.ok_or_else(|| Fault::error("the element shape is unknown"))?)?)
    }

    fn slot(&mut self, index: i64) -> Computed<&mut Slot> {
        let size = self.slots.len();
        let slot = usize::try_from(index).ok().and_then(|index| self.slots.get_mut(index));
        slot.ok_or_else(|| Fault::error(format!("an array of size {size} has no slot {index}")))
    }

    fn read(&mut self, index: i64) -> Computed<Rc<TensorValue>> {
        let was_read = std::mem::replace(&mut self.slot(index)?.was_read, true);
        demand!(!(was_read && self.clears), "slot {index} was cleared by an earlier read");
        match self.slot(index)?.value.clone() {
            Some(value) => Ok(value),
            None => zeros(self.element, &self.static_shape()?).map(Rc::new),
        }
    }

    fn write(
        &mut self,
        index: i64,
        mut value: Rc<TensorValue>,
        tracking: Tracking,
    ) -> Computed<()> {
        demand!(value.element() == self.element, "the array has another element type");
        let shape = signed(value.shape());
        if self.has_one_shape {
            self.learn(Some(&shape))?
        } else {
            self.check_shape(Some(&shape))?
        }
        let (accumulates, slot) = (self.accumulates, self.slot(index)?);
        demand!(!slot.was_read, "slot {index} was already read");
        if let Some(old) = &slot.value {
            demand!(accumulates, "slot {index} was already written");
            demand!(old.shape() == value.shape(), "slot {index} has another shape");
            value = Rc::new(old.binary(Binary::Add, &value, tracking)?);
        } else if accumulates {
            value = Rc::new(added_to_zero(&value, tracking)?);
        }
        slot.value = Some(value);
        Ok(())
    }
}

/// `value`, or what is left of it once it is added into a zeroed buffer.
fn added_to_zero(value: &TensorValue, tracking: Tracking) -> Computed {
    if tracking == Tracking::Off || !is_float(value.element()) {
        return Ok(value.clone());
    }
    Ok(value.or(&value.binary(Binary::Add, &zeros(value.element(), &[])?, tracking)?))
}

pub(super) fn register(semantics: &mut Semantics) {
    node_ops! { semantics;
        tf::TENSOR_ARRAY => create;
        tf::TENSOR_ARRAY_GRAD => gradient;
        tf::TENSOR_ARRAY_READ => |node| {
            let value = node.read_slot(node.int(1)?)?;
            node.forward([Val::Object(value)])
        };
        tf::TENSOR_ARRAY_WRITE => |node| {
            node.write_slot(node.int(1)?, node.tensor(2)?)?;
            pass_flow(node)
        };
        tf::TENSOR_ARRAY_SCATTER => scatter;
        tf::TENSOR_ARRAY_SPLIT => split;
        tf::TENSOR_ARRAY_CONCAT => concat;
        tf::TENSOR_ARRAY_CLOSE => |node| {
            node.array(Access::Write, EXISTENCE)?;
            let handle = node.handle(0)?;
            node.resources().all[handle.index] = Resource::Closed;
            Ok(())
        };
    }
    value_ops! { semantics;
        tf::TENSOR_ARRAY_GATHER => gather;
        tf::TENSOR_ARRAY_SIZE => |node| {
            let size = node.array(Access::Read, SIZE)?.slots.len();
            scalar(node.output_element(0)?, size as f64)
        };
    }
}

impl<'a> Node<'_, 'a> {
    /// The array that the first operand names, after an access to one part of it.
    fn array(&mut self, access: fn(u64) -> Access, part: usize) -> Computed<&mut Array> {
        let handle = self.handle(0)?;
        self.machine.access(self.op, Access::Read(handle.part(EXISTENCE)))?;
        self.machine.access(self.op, access(handle.part(part)))?;
        match &mut self.resources().all[handle.index] {
            Resource::Array(array) => Ok(Rc::make_mut(array)),
            _ => Err(Fault::error("the resource is not an open array")),
        }
    }

    fn read_slot(&mut self, index: i64) -> Computed<Rc<TensorValue>> {
        self.machine.spend(self.op, 1)?;
        self.array(Access::Read, slot_part(index))?.read(index)
    }

    fn write_slot(&mut self, index: i64, value: Rc<TensorValue>) -> Computed<()> {
        self.machine.spend(self.op, 1)?;
        self.machine.spend_elements(self.op, value.nominal().len())?;
        self.grow_to(index.saturating_add(1))?;
        let tracking = self.tracking;
        self.array(Access::Write, slot_part(index))?.write(index, value, tracking)
    }

    fn grow_to(&mut self, size: i64) -> Computed<()> {
        let array = self.array(Access::Read, EXISTENCE)?;
        let added = size.saturating_sub(array.slots.len() as i64);
        if array.can_grow && added > 0 {
            let slots = self.empty_slots(added)?;
            self.array(Access::Write, SIZE)?.slots.extend(slots);
        }
        Ok(())
    }

    fn empty_slots(&mut self, count: i64) -> Computed<Vec<Slot>> {
        demand!(count >= 0, "the size is negative");
        if count as usize > MAX_SLOTS {
            return Err(TensorError::TooLarge.into());
        }
        self.machine.spend_elements(self.op, count as usize)?;
        Ok(vec![Slot::default(); count as usize])
    }

    fn shape_attr(&self, name: &str) -> Option<&'a [i64]> {
        tf::as_shape(self.ir, self.ir.attr(self.op, name)?)
    }
}

fn slot_part(index: i64) -> usize {
    FIRST_SLOT + index.clamp(0, i32::MAX.into()) as usize
}

/// An op that writes takes the flow last, and gives it back.
fn pass_flow(node: &mut Node) -> Computed<()> {
    node.forward([node.val(3)?.clone()])
}

fn create(node: &mut Node) -> Computed<()> {
    let dtype = node.ir.attr(node.op, "dtype").and_then(|attr| node.ir.as_type(attr)?.as_scalar());
    let Some(element) = dtype else { return node.stop(StopKind::Unsupported, "of this dtype") };
    let array = Array {
        element,
        element_shape: node.shape_attr("element_shape").map(Shape::from),
        slots: node.empty_slots(node.int(0)?)?,
        can_grow: node.flag("dynamic_size"),
        clears: node.flag_or_true("clear_after_read"),
        has_one_shape: node.flag("identical_element_shapes"),
        accumulates: false,
        gradients: Vec::new(),
    };
    let handle = node.resources().add(Resource::Array(Rc::new(array)));
    node.forward([Val::object(handle), scalar(F32, 0.0)?.into()])
}

/// A new gradient array has zeros in the shape of each slot that is written. Taking it fixes the
/// size of the original.
fn gradient(node: &mut Node) -> Computed<()> {
    let source = node.ir.attr(node.op, "source");
    let original = node.array(Access::Read, SIZE)?;
    let handle = match original.gradients.iter().find(|entry| entry.0 == source) {
        Some((_, handle)) => handle.clone(),
        None => {
            original.can_grow = false;
            let mut fresh = Array { clears: true, accumulates: true, ..original.clone() };
            fresh.gradients.clear();
            for slot in &mut fresh.slots {
                let zeroed = slot.value.as_ref().map(|value| zeros(value.element(), value.shape()));
                *slot = Slot { value: zeroed.transpose()?.map(Rc::new), was_read: false };
            }
            node.machine.spend_elements(node.op, fresh.slots.len())?;
            let handle = node.resources().add(Resource::Array(Rc::new(fresh)));
            node.array(Access::Read, SIZE)?.gradients.push((source, handle.clone()));
            handle
        }
    };
    node.forward([Val::object(handle), node.val(1)?.clone()])
}

fn gather(node: &mut Node) -> Computed {
    let (indices, hint) = (node.ints(1)?, node.shape_attr("element_shape"));
    demand!(node.tensor(1)?.shape().len() == 1, "the indices must be a vector");
    let array = node.array(Access::Read, EXISTENCE)?;
    let declared = array.element_shape.clone();
    array.learn(hint)?;
    let gathered = if indices.is_empty() {
        zeros(array.element, &[&[0], &array.static_shape()?[..]].concat())?
    } else {
        let rows = indices.into_iter().map(|index| node.read_slot(index));
        stack(&rows.collect::<Computed<Vec<_>>>()?, 0)?
    };
    // The kernel keeps the hint, but then a gather whose result is unused could not be removed.
    node.array(Access::Read, EXISTENCE)?.element_shape = declared;
    Ok(gathered)
}

fn concat(node: &mut Node) -> Computed<()> {
    let (hint, lengths_type) = (node.shape_attr("element_shape_except0"), node.output_element(1)?);
    let array = node.array(Access::Read, SIZE)?;
    let (size, element) = (array.slots.len(), array.element);
    let parts =
        (0..size as i64).map(|index| node.read_slot(index)).collect::<Computed<Vec<_>>>()?;
    let joined = match hint.filter(|_| size == 0) {
        Some(rest) => zeros(element, &shape::from_lengths(&[&[0], rest].concat())?)?,
        None => concatenate(&parts, 0)?,
    };
    let lengths: Vec<i64> = parts.iter().map(|part| part.shape()[0] as i64).collect();
    node.give([joined, Tensor::from_ints(lengths_type, &[size], &lengths)?.into()])
}

fn scatter(node: &mut Node) -> Computed<()> {
    let (indices, rows) = (node.ints(1)?, added_to_zero(&*node.tensor(2)?, node.tracking)?);
    demand!(rows.shape().get(..1) == Some(node.tensor(1)?.shape()), "each row needs one index");
    for (position, index) in indices.into_iter().enumerate() {
        node.write_slot(index, Rc::new(row(&rows, 0, position)?))?;
    }
    pass_flow(node)
}

fn split(node: &mut Node) -> Computed<()> {
    let (rows, lengths) = (added_to_zero(&*node.tensor(1)?, node.tracking)?, node.ints(2)?);
    let total = shape::from_lengths(&lengths)?.into_iter().fold(0, usize::saturating_add);
    demand!(rows.shape().first() == Some(&total), "the lengths do not add up to the rows");
    node.grow_to(lengths.len() as i64)?;
    let size = node.array(Access::Read, SIZE)?.slots.len();
    demand!(size == lengths.len(), "each slot needs one length");
    let rank = rows.shape().len();
    let (mut starts, mut sizes) = (vec![0; rank], vec![-1; rank]);
    for (index, length) in lengths.into_iter().enumerate() {
        sizes[0] = length;
        node.write_slot(index as i64, Rc::new(slice(&rows, &starts, &sizes)?))?;
        starts[0] += length;
    }
    pass_flow(node)
}
