//! Reductions and contractions, in which the order of the terms is free.

use passfuzz_engine::num::ScalarType;
use passfuzz_engine::tensor::{Binary, Contraction, Grouping, PADDING, Result, TensorError};

use super::accumulate::{self, Sum};
use super::{TensorValue, exact_if};
use crate::freedom::{FloatSet, Freedom, Tracking};

impl TensorValue {
    /// Combines each group with `op`, which must have an identity. An empty group gives that
    /// identity, and padding is ignored. A float sum starts from +0.
    pub fn reduce(&self, op: Binary, grouping: &Grouping, tracking: Tracking) -> Result<Self> {
        let no_identity = || TensorError::Invalid(format!("{op:?} is not a reduction"));
        let identity = op.identity(self.element()).ok_or_else(no_identity)?;
        self.reduce_from(if op == Binary::Add { 0 } else { identity }, op, grouping, tracking)
    }

    /// As [`Self::reduce`], where `identity` says which zero a float sum starts from.
    pub fn reduce_from(
        &self,
        identity: u64,
        op: Binary,
        grouping: &Grouping,
        tracking: Tracking,
    ) -> Result<Self> {
        let nominal = self.nominal.reduce(op, grouping, identity)?;
        let kind = match self.element() {
            _ if tracking == Tracking::Off => return Ok(Self::exact(nominal)),
            ScalarType::Float(kind) => kind,
            _ if self.is_exact() => return Ok(Self::exact(nominal)),
            _ => {
                let all_exact = |members: &[usize]| members.iter().all(|&at| self.is_exact_at(at));
                return Ok(Self::from_parts(
                    nominal,
                    grouping.map(all_exact).map(exact_if).collect(),
                ));
            }
        };
        let totals = grouping.map(|members| {
            let terms = members.iter().filter(|&&at| at != PADDING).map(|&at| self.values(at));
            match op {
                _ if terms.clone().any(|term| term == FloatSet::ANY) => FloatSet::ANY,
                Binary::Add => {
                    let mut sum = Sum::new(kind, tracking);
                    terms.for_each(|term| sum.add(term));
                    sum.total()
                }
                Binary::Multiply => accumulate::product(terms, kind, tracking),
                _ => terms
                    .map(|term| term.flushed(kind, tracking))
                    .reduce(|total, term| total.binary(op, term, kind, tracking))
                    .unwrap_or(FloatSet::EMPTY),
            }
        });
        let freedom = totals
            .enumerate()
            .map(|(at, total)| Freedom::around(nominal.number(at), total))
            .collect();
        Ok(Self::from_parts(nominal, freedom))
    }

    /// A matrix product or a convolution, accumulated in `element`.
    pub fn contract(
        &self,
        rhs: &Self,
        plan: &Contraction,
        element: ScalarType,
        tracking: Tracking,
    ) -> Result<Self> {
        let nominal = self.nominal.contract(&rhs.nominal, plan, element)?;
        if tracking == Tracking::Off {
            return Ok(Self::exact(nominal));
        }
        let ScalarType::Float(kind) = element else {
            let [lhs, rhs] = [self.exact_factors(element)?, rhs.exact_factors(element)?];
            let all_exact = |terms: &[(bool, bool)]| exact_if(terms.iter().all(|&(a, b)| a && b));
            return Ok(Self::from_parts(nominal, plan.map([&lhs, &rhs], true, all_exact)));
        };
        let [lhs, rhs] = [self.factors(element, tracking)?, rhs.factors(element, tracking)?];
        let totals = plan.map([&lhs, &rhs], FloatSet::EMPTY, |terms| {
            let mut sum = Sum::new(kind, tracking);
            for &(a, b) in terms {
                if a != FloatSet::EMPTY {
                    sum.add_product(a, b);
                } else if b.nan || b.magnitude().is_infinite() {
                    // Padding may be skipped, or be a zero that turns this factor into NaN.
                    sum.add(FloatSet { nan: true, ..FloatSet::ZEROS });
                }
            }
            sum.total()
        });
        Ok(Self::within(nominal, |at| totals[at]))
    }

    /// Which elements are exact as integer factors. Floats may be truncated before or after summing.
    fn exact_factors(&self, element: ScalarType) -> Result<Vec<bool>> {
        let converted = self.convert(element, Tracking::Strict)?;
        let is_integer = !matches!(self.element(), ScalarType::Float(_));
        Ok((0..self.nominal.len()).map(|at| is_integer && converted.is_exact_at(at)).collect())
    }

    /// The elements as factors of type `element`. One that does not fit may keep its precision.
    fn factors(&self, element: ScalarType, tracking: Tracking) -> Result<Vec<FloatSet>> {
        let converted = self.convert(element, tracking)?;
        let kind = converted.nominal.float_kind()?;
        let factor = |at| match converted.values(at) {
            values if element == self.element() || values == self.values(at) => values,
            values if values.magnitude().is_infinite() => FloatSet::ANY,
            values => values.widened(kind, 1),
        };
        Ok((0..self.nominal.len()).map(factor).collect())
    }
}
