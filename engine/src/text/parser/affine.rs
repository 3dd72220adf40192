//! `affine_map<...>`.

use rustc_hash::FxHashMap;

use super::{ParseResult, Parser};
use crate::ir::{AffineExpr, AffineMap, AffineOperator, List};

type Variables<'a> = FxHashMap<&'a str, AffineExpr>;

/// An expression and the depth of its tree, which grows along `a + b + c` too.
type Tree = (AffineExpr, usize);

const SUM: &[AffineOperator] = &[AffineOperator::Add, AffineOperator::Sub];
const PRODUCT: &[AffineOperator] =
    &[AffineOperator::Mul, AffineOperator::FloorDiv, AffineOperator::CeilDiv, AffineOperator::Mod];

impl<'a> Parser<'a> {
    pub(super) fn affine_map(&mut self) -> ParseResult<AffineMap> {
        self.expect("affine_map")?;
        self.expect("<")?;
        let dims = self.delimited("(", ")", Self::word)?;
        let symbols =
            if self.peek("[") { self.delimited("[", "]", Self::word)? } else { List::new() };
        let variables: Variables = (dims.iter().copied().zip((0..).map(AffineExpr::Dim)))
            .chain(symbols.iter().copied().zip((0..).map(AffineExpr::Symbol)))
            .collect();
        if variables.len() != dims.len() + symbols.len() {
            return Err(self.error("the map before this names a variable twice"));
        }
        self.expect("->")?;
        let results =
            self.delimited("(", ")", |parser| Ok(parser.affine_chain(&variables, SUM)?.0))?;
        self.expect(">")?;
        Ok(AffineMap {
            dims: dims.len() as u32,
            symbols: symbols.len() as u32,
            results: results.into_vec(),
        })
    }

    fn affine_chain(
        &mut self,
        variables: &Variables,
        operators: &[AffineOperator],
    ) -> ParseResult<Tree> {
        let side = |parser: &mut Self| {
            if operators == SUM {
                parser.affine_chain(variables, PRODUCT)
            } else {
                parser.affine_atom(variables)
            }
        };
        let mut tree = side(self)?;
        while let Some(&operator) = operators.iter().find(|operator| self.peek(operator.symbol())) {
            let start = self.position;
            self.advance(operator.symbol().len());
            let rhs = side(self)?;
            let is_affine = operators == SUM
                || rhs.0.is_symbolic()
                || operator == AffineOperator::Mul && tree.0.is_symbolic();
            if !is_affine {
                return Err(
                    self.error_at(start, "not affine: this needs a constant or symbolic operand")
                );
            }
            tree = self.affine_node(operator, tree, rhs)?;
        }
        Ok(tree)
    }

    fn affine_node(&mut self, operator: AffineOperator, lhs: Tree, rhs: Tree) -> ParseResult<Tree> {
        let depth = lhs.1.max(rhs.1) + 1;
        self.reach_depth(self.depth + depth)?;
        Ok((AffineExpr::binary(operator, lhs.0, rhs.0), depth))
    }

    fn affine_atom(&mut self, variables: &Variables) -> ParseResult<Tree> {
        if self.byte(usize::from(self.peek("-"))).is_ascii_digit() {
            Ok((AffineExpr::Constant(self.integer()?), 0))
        } else if self.eat("-") {
            let operand = self.nested(|parser| parser.affine_atom(variables))?;
            self.affine_node(AffineOperator::Mul, operand, (AffineExpr::Constant(-1), 0))
        } else if self.eat("(") {
            let inner = self.nested(|parser| parser.affine_chain(variables, SUM))?;
            self.expect(")").map(|()| inner)
        } else {
            let variable = variables.get(self.peek_word());
            let variable =
                variable.ok_or_else(|| self.expected("a dimension, a symbol or a number"))?;
            self.word().map(|_| (variable.clone(), 0))
        }
    }
}
