//! A normal form for affine expressions. Every method gives `None` where a number would overflow.

use AffineOperator::*;

use crate::prelude::*;

/// A constant plus multiples of distinct inputs, products and quotients.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Linear {
    pub terms: Vec<(AffineExpr, i64)>,
    pub constant: i64,
}

impl Linear {
    /// The normal form of `expression`, with `input` for each dimension and symbol.
    pub(super) fn of(
        rewriter: &Rewriter,
        expression: &AffineExpr,
        input: &impl Fn(&AffineExpr) -> Self,
    ) -> Option<Self> {
        let (operator, sides) = match *expression {
            AffineExpr::Constant(constant) => return Some(Self::constant(constant)),
            AffineExpr::Binary(operator, ref sides) => (operator, sides),
            _ => return Some(input(expression)),
        };
        let lhs = Self::of(rewriter, &sides.0, input)?;
        let rhs = Self::of(rewriter, &sides.1, input)?;
        match (operator, lhs.as_constant(), rhs.as_constant()) {
            (Add, ..) => lhs.plus(rhs, 1),
            (Sub, ..) => lhs.plus(rhs, -1),
            (Mul, _, Some(factor)) => Self::default().plus(lhs, factor),
            (Mul, Some(factor), _) => Self::default().plus(rhs, factor),
            (_, _, Some(divisor @ 1..)) => lhs.divided(rewriter, operator, divisor),
            _ => {
                Some(Self::term(AffineExpr::binary(operator, lhs.expression()?, rhs.expression()?)))
            }
        }
    }

    pub(super) fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub(super) fn term(term: AffineExpr) -> Self {
        Self { terms: vec![(term, 1)], constant: 0 }
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + other * factor`.
    fn plus(mut self, other: Self, factor: i64) -> Option<Self> {
        let add_to = |sum: i64, part: i64| sum.checked_add(part.checked_mul(factor)?);
        self.constant = add_to(self.constant, other.constant)?;
        for (term, multiple) in other.terms {
            match self.terms.iter_mut().find(|known| known.0 == term) {
                Some(known) => known.1 = add_to(known.1, multiple)?,
                None => self.terms.push((term, add_to(0, multiple)?)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        Some(self)
    }

    /// Takes the multiples of a positive `divisor` out of a quotient or a remainder.
    fn divided(self, rewriter: &Rewriter, operator: AffineOperator, divisor: i64) -> Option<Self> {
        let (mut whole, mut rest) = (Self::default(), Self::constant(self.constant));
        for (term, multiple) in self.terms {
            let divides = multiple % divisor == 0;
            match guard!(
                rewriter,
                "affine.term-is-multiple",
                "only a multiple of the divisor leaves a quotient or a remainder",
                divides
            ) {
                Some(()) if operator == Mod => {}
                Some(()) => whole.terms.push((term, multiple / divisor)),
                None => rest.terms.push((term, multiple)),
            }
        }
        let rest = match (rest.as_constant(), operator) {
            (Some(rest), Mod) => Self::constant(rest.rem_euclid(divisor)),
            (Some(rest), _) => {
                let rounds_up = operator == CeilDiv && rest % divisor != 0;
                Self::constant(rest.div_euclid(divisor) + i64::from(rounds_up))
            }
            (None, _) => {
                let divisor = AffineExpr::Constant(divisor);
                Self::term(AffineExpr::binary(operator, rest.expression()?, divisor))
            }
        };
        whole.plus(rest, 1)
    }

    /// Also `None` if it holds the least number, which MLIR cannot read in a map.
    pub(super) fn expression(&self) -> Option<AffineExpr> {
        let number = |value: i64| (value != i64::MIN).then_some(AffineExpr::Constant(value));
        let mut parts = Vec::new();
        for (term, multiple) in &self.terms {
            parts.push(match multiple {
                1 => term.clone(),
                _ => AffineExpr::binary(Mul, term.clone(), number(*multiple)?),
            });
        }
        if self.constant != 0 || parts.is_empty() {
            parts.push(number(self.constant)?);
        }
        parts.into_iter().reduce(|sum, part| AffineExpr::binary(Add, sum, part))
    }
}
