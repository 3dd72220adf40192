//! `sort`. Its nominal result is that of a stable merge sort.

use passfuzz_engine::dialects::stablehlo::{SORT, flag, sort_dimension};
use passfuzz_engine::tensor::{Grouping, shape};

use super::combine::{Body, Row, give_rows, row_at, undecided};
use super::{expect_same_shape, operands};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&SORT, sort);
}

fn sort(machine: &mut Machine, op: Op) -> Step {
    let (ir, inputs) = (machine.ir, operands(machine, op)?);
    expect_same_shape(op, &inputs)?;
    let shape = inputs[0].shape();
    let axis = shape::wrapped_axis(sort_dimension(ir, op), shape.len()).or_stop(op)?;
    machine.spend(op, inputs[0].nominal().len() as u64)?;
    let comparator = Body::of(machine, op, 0);
    let mut sorted = vec![Row::new(); inputs[0].nominal().len()];
    for line in Grouping::along(shape, &[axis as i64]).or_stop(op)?.map(<[usize]>::to_vec) {
        let mut sorter = Sorter { machine, comparator: &comparator, is_decided: true };
        let mut rows =
            sorter.sorted(line.iter().map(|&at| row_at(op, &inputs, at)).collect::<Step<_>>()?)?;
        if sorter.machine.state.mode == Mode::Possible {
            sorter.loosen(&mut rows, flag(ir, op, "is_stable"))?;
        }
        line.into_iter().zip(rows).for_each(|(at, row)| sorted[at] = row);
    }
    give_rows(machine, op, shape, &sorted)
}

struct Sorter<'m, 'a> {
    machine: &'m mut Machine<'a>,
    comparator: &'m Body,
    /// Whether each comparison so far had only one possible answer.
    is_decided: bool,
}

impl Sorter<'_, '_> {
    fn precedes(&mut self, a: &Row, b: &Row) -> Step<bool> {
        let arguments = a.iter().zip(b).flat_map(|(a, b)| [a, b]);
        let (answer, is_decided) = self.comparator.test(self.machine, arguments)?;
        self.is_decided &= is_decided;
        Ok(answer)
    }

    // The standard sorts can neither fail midway nor put up with an inconsistent order.
    fn sorted(&mut self, mut rows: Vec<Row>) -> Step<Vec<Row>> {
        if rows.len() < 2 {
            return Ok(rows);
        }
        let mut merged = Vec::with_capacity(rows.len());
        let mut later = self.sorted(rows.split_off(rows.len() / 2))?.into_iter().peekable();
        let mut earlier = self.sorted(rows)?.into_iter().peekable();
        while let (Some(a), Some(b)) = (earlier.peek(), later.peek()) {
            merged.extend(if self.precedes(b, a)? { later.next() } else { earlier.next() });
        }
        merged.extend(earlier.chain(later));
        Ok(merged)
    }

    /// Leaves undecided what another algorithm may order differently: everything if the comparator
    /// is no consistent order on these rows (as `<` is not with a NaN), or else the ties of a sort
    /// that need not be stable.
    fn loosen(&mut self, rows: &mut [Row], is_stable: bool) -> Step {
        // Rows of one rank tie.
        let mut ranks = vec![0; rows.len()];
        for at in 1..rows.len() {
            ranks[at] = ranks[at - 1] + usize::from(self.precedes(&rows[at - 1], &rows[at])?);
        }
        // All pairs of a short line, and enough of a long one to notice a NaN.
        for distance in
            (1..rows.len()).filter(|distance| *distance < 16 || distance.is_power_of_two())
        {
            for at in distance..rows.len() {
                let (low, high) = (&rows[at - distance], &rows[at]);
                let is_consistent = self.precedes(low, high)? == (ranks[at - distance] < ranks[at])
                    && !self.precedes(high, low)?;
                self.is_decided &= is_consistent || low == high;
            }
        }
        let mut start = 0;
        for tie in ranks.chunk_by(|a, b| a == b) {
            let tied = &mut rows[start..start + tie.len()];
            if !self.is_decided || !(is_stable || tied.iter().all(|row| *row == tied[0])) {
                tied.iter_mut().for_each(|row| *row = undecided(row));
            }
            start += tie.len();
        }
        Ok(())
    }
}
