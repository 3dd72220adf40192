//! Creating scalar arithmetic in passes.

use super::Operator;
use super::ops::*;
use crate::dialects::index;
use crate::prelude::*;

/// Creates ops above an anchor, in the `index` dialect if the anchor is of that.
pub struct Builder<'a, 'r> {
    rewriter: &'a mut Rewriter<'r>,
    anchor: Op,
    in_index_dialect: bool,
}

impl<'a, 'r> Builder<'a, 'r> {
    pub fn before(rewriter: &'a mut Rewriter<'r>, anchor: Op) -> Self {
        let in_index_dialect = rewriter.def(anchor).name.starts_with("index.");
        Self { rewriter, anchor, in_index_dialect }
    }

    /// Replaces the one result of `op` with what `build` gives, as the end of a pattern.
    #[must_use]
    pub fn replace(
        rewriter: &'a mut Rewriter<'r>,
        op: Op,
        build: impl FnOnce(&mut Self) -> Value,
    ) -> Option<()> {
        let mut builder = Self::before(rewriter, op);
        let value = build(&mut builder);
        builder.rewriter.forward(op, value)
    }

    pub fn create(&mut self, mut state: OpState) -> Value {
        state.offset = self.rewriter.offset(self.anchor);
        self.rewriter.create_value(Position::Before(self.anchor), state)
    }

    /// `value` must have a type.
    pub fn constant(&mut self, value: Attr) -> Value {
        let state = constant(self.rewriter, value);
        let twin = index::constant_of_type(self.rewriter, value, state.results[0]);
        self.create(twin.filter(|_| self.in_index_dialect).unwrap_or(state))
    }

    /// A constant of the type of `like`.
    pub fn int(&mut self, like: Value, value: Int) -> Value {
        self.constant(self.rewriter.int_attr(self.rewriter.type_of(like), value))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(self.rewriter.bool_attr(value))
    }

    pub fn float(&mut self, value: Float) -> Value {
        self.constant(self.rewriter.float_attr(value))
    }

    pub fn binary(&mut self, operator: Operator, lhs: Value, rhs: Value) -> Value {
        self.with_flags(operator, lhs, rhs, 0)
    }

    /// A binary op with the given overflow flags, which must be none unless the op takes them.
    pub fn with_flags(&mut self, operator: Operator, lhs: Value, rhs: Value, flags: u32) -> Value {
        let ty = self.rewriter.type_of(lhs);
        let def = operator.def(self.in_index_dialect && ty == Type::INDEX);
        let mut state = OpState::new(def).operands(&[lhs, rhs]).result(ty);
        if flags != 0 {
            state.set_attr("overflowFlags", Some(self.rewriter.enum_attr(&OVERFLOW, flags)));
        }
        self.create(state)
    }

    /// A binary op whose right operand is a constant.
    pub fn with_constant(&mut self, operator: Operator, lhs: Value, rhs: Int) -> Value {
        let rhs = self.int(lhs, rhs);
        self.binary(operator, lhs, rhs)
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.with_constant(Operator::Xor, condition, Int::from_bool(true))
    }

    pub fn compare(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        let (def, cases) = if self.in_index_dialect && self.rewriter.type_of(lhs) == Type::INDEX {
            (&index::CMP, &index::PREDICATE)
        } else {
            (&CMPI, &INT_PREDICATE)
        };
        self.comparison(def, self.rewriter.enum_attr(cases, predicate as u32), [lhs, rhs])
    }

    /// `predicate` is one of the cases of [`FLOAT_PREDICATE`].
    pub fn compare_floats(&mut self, predicate: &str, lhs: Value, rhs: Value) -> Value {
        let case = FLOAT_PREDICATE.cases.iter().position(|&case| case == predicate);
        let case = case.expect("the predicate exists") as u32;
        self.comparison(&CMPF, self.rewriter.enum_attr(&FLOAT_PREDICATE, case), [lhs, rhs])
    }

    fn comparison(&mut self, def: &'static OpDef, predicate: Attr, sides: [Value; 2]) -> Value {
        let state = OpState::new(def).attr(def.attrs[0].name, predicate);
        self.create(state.operands(&sides).result(Type::I1))
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.rewriter.type_of(if_true);
        self.create(OpState::new(&SELECT).operands(&[condition, if_true, if_false]).result(ty))
    }

    pub fn cast(&mut self, def: &'static OpDef, value: Value, to: Type) -> Value {
        self.create(OpState::new(def).operands(&[value]).result(to))
    }

    /// Truncates or extends `value` to a signless integer or index type, if it is not of that.
    pub fn resize(&mut self, value: Value, to: Type, is_signed: bool) -> Value {
        let from = self.rewriter.type_of(value);
        let [unsigned, signed] = match from == Type::INDEX || to == Type::INDEX {
            _ if from == to => return value,
            true if self.in_index_dialect => [&index::CASTU, &index::CASTS],
            true => [&INDEX_CASTUI, &INDEX_CAST],
            false if from.int_width() < to.int_width() => [&EXTUI, &EXTSI],
            false => [&TRUNCI; 2],
        };
        self.cast(if is_signed { signed } else { unsigned }, value, to)
    }
}
