//! Reading the functions of a module into modules of their own, a few to each.

use super::{ParseResult, Parser};
use crate::define::Traits;
use crate::ir::{Context, Ir};

/// About as many ops as fit the cache together with what passes make of them.
const PIECE_OPS: usize = 1500;

/// Takes each piece in order, and gives `None` to end the parse.
pub(crate) type TakePiece<'a> = &'a mut dyn FnMut(Ir) -> Option<()>;

pub(super) struct Pieces<'a> {
    current: Ir,
    take: TakePiece<'a>,
}

impl Pieces<'_> {
    fn empty(context: &Context) -> Ir {
        Ir::with_context(context.clone(), 2 * PIECE_OPS)
    }

    fn hand_over(&mut self) -> Option<()> {
        let next = Self::empty(&self.current);
        (self.take)(std::mem::replace(&mut self.current, next))
    }
}

impl<'a> Parser<'a> {
    /// Gives the module without its functions; `None` for an error, or if it holds anything else.
    pub(crate) fn module_in_pieces(mut self, take: TakePiece<'a>) -> Option<Ir> {
        self.pieces = Some(Pieces { current: Pieces::empty(&self.ir), take });
        let outer = self.ir.root();
        self.module().ok()?;
        // Functions beside a module, and not in it, make that a nested one.
        let is_alone = self.ir.root() == outer || !self.has_loose_functions;
        (is_alone && self.ir.top_level_ops().next().is_none()).then_some(())?;
        self.pieces?.hand_over().map(|()| self.ir)
    }

    /// Reads the next op into the current piece. Gives false for the module around the pieces.
    pub(super) fn divert_function(&mut self) -> ParseResult<bool> {
        let names = ["module", "builtin.module", "\"builtin.module\""];
        if self.depth == 0 && names.iter().any(|name| self.peek(name)) {
            return Ok(false);
        }
        let Some(mut pieces) = self.pieces.take() else { return Ok(false) };
        self.has_loose_functions |= self.depth == 0;
        std::mem::swap(&mut self.ir, &mut pieces.current);
        let body = self.ir.body(self.ir.root(), 0);
        // No name of the outer module means anything in the piece.
        let op = self.in_scope(true, |parser| parser.unnamed_operation(body))?;
        let is_function = self.ir.has_trait(op, Traits::FUNCTION.and(Traits::ISOLATED));
        std::mem::swap(&mut self.ir, &mut pieces.current);
        if !is_function || pieces.current.op_slots() >= PIECE_OPS && pieces.hand_over().is_none() {
            return Err(self.error("this module cannot be read in pieces"));
        }
        self.pieces = Some(pieces);
        Ok(true)
    }
}
