//! The accesses to an array, as operations on a `[size, slot...]` buffer in a variable.

use crate::dialects::{tensor, tf};
use crate::prelude::*;

/// A scatter is unrolled row by row, so it may have only so many.
const MAX_SCATTERED_ROWS: i64 = 1 << 16;

#[derive(Clone)]
pub(super) struct Buffer {
    shape: Shape,
    element: Type,
    /// Whether writes add up, as those to a gradient do.
    pub accumulates: bool,
}

impl Buffer {
    /// `None` if its sizes do not fit the `i32` that indexes it.
    pub fn new(size: i64, slot: &[i64], element: Type) -> Option<Self> {
        let shape: Shape = [&[size], slot].concat().into();
        shape
            .iter()
            .try_fold(1i32, |count, &size| count.checked_mul(size.max(1).try_into().ok()?))?;
        Some(Self { shape, element, accumulates: false })
    }

    pub fn handle_type(&self, ir: &Ir) -> Type {
        tf::handle_type(ir, ir.tensor_type(&self.shape, self.element))
    }

    /// The shape of `count` slots, stacked.
    fn rows(&self, count: i64) -> Shape {
        [&[count], &self.shape[1..]].concat().into()
    }

    /// Checks that the access `op` can be expressed.
    pub fn check(&self, ir: &Ir, op: Op) -> Verified {
        let has_element = |value| ir.element_type(ir.type_of(value)) == self.element;
        let is = |defs: &[&'static OpDef]| defs.contains(&ir.def(op));
        if is(&[&tf::TENSOR_ARRAY_CONCAT, &tf::TENSOR_ARRAY_SPLIT]) {
            ensure!(self.shape.len() > 1, "needs elements that are not scalars");
        }
        if is(&[&tf::TENSOR_ARRAY_SCATTER]) {
            ensure!(
                scattered_rows(ir, op).is_some(),
                "needs a static and moderate number of indices"
            );
        }
        let data = match () {
            () if is(&[&tf::TENSOR_ARRAY_WRITE, &tf::TENSOR_ARRAY_SCATTER]) => ir.operand(op, 2),
            () if is(&[&tf::TENSOR_ARRAY_SPLIT]) => ir.operand(op, 1),
            () if is(&[
                &tf::TENSOR_ARRAY_READ,
                &tf::TENSOR_ARRAY_GATHER,
                &tf::TENSOR_ARRAY_CONCAT,
            ]) =>
            {
                ir.result(op, 0)
            }
            () => return Ok(()),
        };
        ensure!(has_element(data), "needs the element type of its array");
        Ok(())
    }

    /// Adds a variable of zeros above `op`.
    pub fn allocate(&self, rewriter: &mut Rewriter, op: Op) -> Value {
        let mut at = Builder { rewriter, op, buffer: self };
        let zeros = at.rewriter.dense_attr(at.ty(&self.shape), &[0]);
        let zeros = at.add(tf::constant(at.rewriter, zeros));
        let handle = at.add(OpState::new(&tf::LOCAL_VAR).result(self.handle_type(at.rewriter)));
        at.store(handle, zeros);
        handle
    }

    pub fn replace_creation(&self, rewriter: &mut Rewriter, op: Op, handle: Value) {
        let zero = rewriter.dense_attr(rewriter.tensor_type(&[], Type::F32), &[0]);
        let flow = rewriter.create_value(Position::Before(op), tf::constant(rewriter, zero));
        replace(rewriter, op, &[handle, flow]);
    }

    pub fn replace_access(&self, rewriter: &mut Rewriter, op: Op) {
        let (def, operands) = (rewriter.def(op), List::from(rewriter.operands(op)));
        let mut at = Builder { rewriter, op, buffer: self };
        let results = match operands[..] {
            [handle, index, _] if def == &tf::TENSOR_ARRAY_READ => vec![at.read(handle, index)],
            [handle, indices, _] if def == &tf::TENSOR_ARRAY_GATHER => {
                vec![at.gather(handle, indices)]
            }
            [handle, _] if def == &tf::TENSOR_ARRAY_CONCAT => at.concatenate(handle).into(),
            [_, _] => vec![at.add(tf::int_constant(at.rewriter, &[], Type::I32, &self.shape[..1]))],
            [handle, second, third, flow] => {
                let old = at.load(handle);
                let new = match () {
                    () if def == &tf::TENSOR_ARRAY_WRITE => at.write(old, second, third),
                    () if def == &tf::TENSOR_ARRAY_SCATTER => at.scatter(old, second, third),
                    () => at.add_whole(old, second),
                };
                at.store(handle, new);
                vec![flow]
            }
            _ => Vec::new(),
        };
        replace(rewriter, op, &results);
    }
}

/// Replaces `op`, with a cast for each of `values` that does not have the type of its result.
pub(super) fn replace(rewriter: &mut Rewriter, op: Op, values: &[Value]) {
    let types = rewriter.result_types(op);
    let restore = |(&value, ty): (&Value, Type)| {
        let (own, position) = (rewriter.type_of(value), Position::Before(op));
        if own != ty && tf::are_cast_compatible(rewriter, own, ty) {
            return rewriter
                .create_value(position, OpState::new(&tensor::CAST).operands(&[value]).result(ty));
        }
        tf::cast_to(rewriter, position, value, ty)
    };
    let values: List<_> = values.iter().zip(types).map(restore).collect();
    rewriter.replace_op(op, &values);
}

fn leading_size(ir: &Ir, value: Value) -> Option<i64> {
    ir.shape(ir.type_of(value))?.first().copied().filter(|&size| size != DYNAMIC)
}

fn scattered_rows(ir: &Ir, op: Op) -> Option<i64> {
    let count = [1, 2].into_iter().find_map(|operand| leading_size(ir, ir.operand(op, operand)));
    count.filter(|&count| count <= MAX_SCATTERED_ROWS)
}

/// Adds ops above `op`.
struct Builder<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    op: Op,
    buffer: &'r Buffer,
}

impl Builder<'_, '_> {
    fn add(&mut self, state: OpState) -> Value {
        self.rewriter.create_value(Position::Before(self.op), state)
    }

    fn ty(&self, shape: &[i64]) -> Type {
        self.rewriter.tensor_type(shape, self.buffer.element)
    }

    /// An op whose result has `shape`, and the element type of its first operand.
    fn compute(&mut self, def: &'static OpDef, operands: &[Value], shape: &[i64]) -> Value {
        let element = self.rewriter.element_type(self.rewriter.type_of(operands[0]));
        self.add(
            OpState::new(def).operands(operands).result(self.rewriter.tensor_type(shape, element)),
        )
    }

    fn vector(&mut self, values: &[i64]) -> Value {
        self.add(tf::i32_vector(self.rewriter, values))
    }

    fn first_axis(&mut self) -> Value {
        self.add(tf::int_constant(self.rewriter, &[], Type::I32, &[0]))
    }

    fn reshape(&mut self, value: Value, shape: &[i64]) -> Value {
        if self.rewriter.shape(self.rewriter.type_of(value)) == Some(shape) {
            return value;
        }
        let sizes = self.vector(shape);
        self.compute(&tf::RESHAPE, &[value, sizes], shape)
    }

    fn slice(&mut self, value: Value, start: Value, shape: &[i64]) -> Value {
        let sizes = self.vector(shape);
        self.compute(&tf::SLICE, &[value, start, sizes], shape)
    }

    fn sum(&mut self, first: Value, second: Value, shape: &[i64]) -> Value {
        let def = if self.buffer.element == Type::I1 { &tf::LOGICAL_OR } else { &tf::ADD_V2 };
        self.compute(def, &[first, second], shape)
    }

    fn load(&mut self, handle: Value) -> Value {
        self.add(
            OpState::new(&tf::READ_VARIABLE)
                .operands(&[handle])
                .result(self.ty(&self.buffer.shape)),
        )
    }

    fn store(&mut self, handle: Value, contents: Value) {
        let state = OpState::new(&tf::ASSIGN_VARIABLE).operands(&[handle, contents]);
        self.rewriter.create(Position::Before(self.op), state);
    }

    /// The coordinates of the first element of slot `index`.
    fn start_of(&mut self, index: Value) -> Value {
        let (rank, ty) = (self.buffer.shape.len(), self.rewriter.tensor_type(&[1], Type::I32));
        let first = self.reshape(index, &[1]);
        let first = tf::cast_to(self.rewriter, Position::Before(self.op), first, ty);
        if rank == 1 {
            return first;
        }
        let operands = [first, self.vector(&vec![0; rank - 1]), self.first_axis()];
        self.compute(&tf::CONCAT_V2, &operands, &[rank as i64])
    }

    fn read(&mut self, handle: Value, index: Value) -> Value {
        let (contents, start) = (self.load(handle), self.start_of(index));
        let row = self.slice(contents, start, &self.buffer.rows(1));
        self.reshape(row, &self.buffer.shape[1..])
    }

    fn gather(&mut self, handle: Value, indices: Value) -> Value {
        let shape = self.buffer.rows(leading_size(self.rewriter, indices).unwrap_or(DYNAMIC));
        let operands = [self.load(handle), indices, self.first_axis()];
        self.compute(&tf::GATHER_V2, &operands, &shape)
    }

    fn concatenate(&mut self, handle: Value) -> [Value; 2] {
        let (contents, shape) = (self.load(handle), &self.buffer.shape);
        let joined = self.reshape(contents, &[&[shape[0] * shape[1]], &shape[2..]].concat());
        [joined, self.add(tf::int_constant(self.rewriter, &shape[..1], Type::I64, &shape[1..2]))]
    }

    fn write(&mut self, contents: Value, index: Value, value: Value) -> Value {
        let overwrites = guard!(
            self.rewriter,
            "tensor-array.not-gradient",
            "a write that replaces its slot is not one to a gradient, where writes add up",
            !self.buffer.accumulates
        );
        self.put(contents, index, value, overwrites.is_none())
    }

    /// `contents` with `value` in slot `index`, or added to it.
    fn put(&mut self, contents: Value, index: Value, value: Value, adds: bool) -> Value {
        let (start, shape) = (self.start_of(index), self.buffer.rows(1));
        let mut row = self.reshape(value, &shape);
        if adds {
            let old = self.slice(contents, start, &shape);
            row = self.sum(old, row, &shape);
        }
        self.compute(&tf::XLA_DYNAMIC_UPDATE_SLICE, &[contents, row, start], &self.buffer.shape)
    }

    fn add_whole(&mut self, contents: Value, value: Value) -> Value {
        let value = self.reshape(value, &self.buffer.shape);
        self.sum(contents, value, &self.buffer.shape)
    }

    fn scatter(&mut self, mut contents: Value, indices: Value, rows: Value) -> Value {
        let count = scattered_rows(self.rewriter, self.op).unwrap_or(0);
        if let Some(known) =
            tf::constant_ints(self.rewriter, indices).filter(|_| count == self.buffer.shape[0])
            && guard!(
                self.rewriter,
                "tensor-array.in-order",
                "rows that are added as a whole go to the slots in order",
                known.into_iter().eq(0..count)
            )
            .is_some()
        {
            return self.add_whole(contents, rows);
        }
        let (indices, rows) =
            (self.reshape(indices, &[count]), self.reshape(rows, &self.buffer.rows(count)));
        let mut corner = vec![0; self.buffer.shape.len()];
        for position in 0..count {
            corner[0] = position;
            let (at, start) = (self.vector(&[position]), self.vector(&corner));
            let (index, row) =
                (self.slice(indices, at, &[1]), self.slice(rows, start, &self.buffer.rows(1)));
            contents = self.put(contents, index, row, true);
        }
        contents
    }
}
