//! A short way to state the meaning of a user's own integer op.

use crate::prelude::*;

impl Machine<'_> {
    /// Gives `op` the result of `compute` on its `N` integer operands. The result is poison if an
    /// operand is, or if `compute` gives `None`.
    pub fn on_ints<const N: usize>(
        &mut self,
        op: Op,
        compute: impl FnOnce([Int; N]) -> Option<Int>,
    ) -> Step {
        let Ok(operands) = <[Value; N]>::try_from(self.ir.operands(op)) else {
            return self.unsupported_types(op);
        };
        let operands = operands.map(|value| self.get(value));
        let ints: Option<List<Int>> = operands.iter().map(|value| value.as_int()).collect();
        let result = match ints.and_then(|ints| <[Int; N]>::try_from(&ints[..]).ok()) {
            Some(ints) => compute(ints).map_or(Val::Poison, Val::Int),
            None => super::arith::not_computed(self, op, operands)?,
        };
        self.give(op, result)
    }
}
