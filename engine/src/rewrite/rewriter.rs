//! The only access that a pass has to the IR.

use std::ops::{ControlFlow, Deref};
use std::rc::Rc;

use super::{Coverage, Site};
use crate::Registry;
use crate::analysis::SymbolTable;
use crate::ir::*;
use crate::pass::{Pass, PassError, PassResult};

/// Sees the module between rewrites. Breaking ends the pipeline with [`PassError::Halted`].
pub trait Observer {
    fn before_pass(&mut self, _ir: &Ir, _pass: &'static Pass) {}

    fn after_step(&mut self, _ir: &Ir, _step: &'static Site) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn after_pass(&mut self, _ir: &Ir, _pass: &'static Pass) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Something that the user should know but that is no error, such as a driver giving up.
    fn warn(&mut self, _warning: &crate::Diagnostic) {}
}

/// The observer that looks at nothing.
pub struct Unobserved;

impl Observer for Unobserved {}

/// Reads like an [`Ir`], and edits in steps.
///
/// A pass makes some edits, which must leave the module valid and mean the same, and then calls
/// [`Self::commit`]. The pass manager rejects a pass that ends with edits it has not committed.
pub struct Rewriter<'a> {
    ir: &'a mut Ir,
    registry: &'a Registry,
    coverage: &'a Coverage,
    observer: &'a mut dyn Observer,
    committed_revision: u64,
    steps: u64,
    /// The parent of the function that this pass last asked about, and the symbols around it.
    symbols: Option<(Option<Op>, Rc<SymbolTable>)>,
    pub(super) greedy_tables: super::greedy::Tables,
}

/// Passes edits on to the [`Ir`]. `DerefMut` would do the same, but would not let an argument read
/// from the rewriter, as in `rewriter.erase(rewriter.terminator(block))`.
macro_rules! edits {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        #[doc = concat!("See [`Ir::", stringify!($name), "`].")]
        #[inline]
        pub fn $name(&mut self, $($argument: $type),*) $(-> $output)? {
            self.ir.$name($($argument),*)
        }
    )*};
}

impl<'a> Rewriter<'a> {
    pub fn new(
        ir: &'a mut Ir,
        registry: &'a Registry,
        coverage: &'a Coverage,
        observer: &'a mut dyn Observer,
    ) -> Self {
        // A driver that panicked may have left its journal behind.
        ir.journal = None;
        Self {
            committed_revision: ir.revision(),
            ir,
            registry,
            coverage,
            observer,
            steps: 0,
            symbols: None,
            greedy_tables: Default::default(),
        }
    }

    pub fn registry(&self) -> &'a Registry {
        self.registry
    }

    /// Use [`guard!`](crate::guard), which declares the site.
    #[inline]
    #[must_use]
    pub fn guard(&self, guard: &'static Site, holds: bool) -> Option<()> {
        self.coverage.record(guard, holds);
        (holds || self.coverage.disabled == Some(guard)).then_some(())
    }

    /// Ends a step, and shows the module to the observer.
    pub fn commit(&mut self, step: &'static Site) -> PassResult {
        self.coverage.record(step, true);
        self.committed_revision = self.ir.revision();
        self.steps += 1;
        halted_if(self.observer.after_step(self.ir, step))
    }

    /// Ends a step if there are edits since the last one.
    pub fn commit_if_edited(&mut self, step: &'static Site) -> PassResult {
        if self.has_uncommitted_edits() { self.commit(step) } else { Ok(()) }
    }

    /// Runs `transform` on an unobserved copy first, so that a refusal leaves the module untouched.
    pub fn all_or_nothing(
        &mut self,
        transform: impl Fn(&mut Rewriter) -> PassResult,
    ) -> PassResult {
        transform(&mut Rewriter::new(
            &mut self.ir.clone(),
            self.registry,
            self.coverage,
            &mut Unobserved,
        ))?;
        transform(self)
    }

    /// The symbols beside `function`, for a pass that adds and removes none. Its runs on all the
    /// functions of a module share one table, as one for each would take quadratic time.
    pub fn symbols_around(&mut self, function: Op) -> Rc<SymbolTable> {
        let parent = self.parent_op(function);
        let known = self.symbols.take().filter(|(owner, _)| *owner == parent);
        let table = || (parent, Rc::new(SymbolTable::around(self.ir, function)));
        self.symbols.insert(known.unwrap_or_else(table)).1.clone()
    }

    /// How many steps were committed.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whether there are edits since the last step.
    #[inline]
    pub fn has_uncommitted_edits(&self) -> bool {
        self.ir.revision() != self.committed_revision
    }

    pub fn warn(&mut self, op: Op, message: &str) {
        self.observer.warn(&self.ir.error(op, message));
    }

    pub(crate) fn begin_pass(&mut self, pass: &'static Pass) {
        self.symbols = None;
        self.observer.before_pass(self.ir, pass);
    }

    pub(crate) fn end_pass(&mut self, pass: &'static Pass) -> PassResult {
        assert!(!self.has_uncommitted_edits(), "{} made edits outside any step", pass.name);
        halted_if(self.observer.after_pass(self.ir, pass))
    }

    /// Starts or stops recording which ops are affected by edits.
    pub fn keep_journal(&mut self, keep: bool) {
        self.ir.journal = keep.then(Vec::new);
    }

    /// Takes the ops that were created, moved or changed, or whose results or block arguments are
    /// down to at most one use. Some may have been erased since, and some repeat.
    pub fn drain_journal(&mut self, mut visit: impl FnMut(&Ir, Op)) {
        if let Some(mut journal) = self.ir.journal.take() {
            journal.drain(..).for_each(|op| visit(self.ir, op));
            self.ir.journal = Some(journal);
        }
    }

    edits! {
        fn create(position: Position, state: OpState) -> Op;
        fn create_value(position: Position, state: OpState) -> Value;
        fn create_region() -> Region;
        fn create_block(argument_types: &[Type]) -> Block;
        fn create_region_with_block(argument_types: &[Type]) -> (Region, Block);
        fn add_argument(block: Block, ty: Type) -> Value;
        fn set_operand(op: Op, index: usize, value: Value);
        fn set_operands(op: Op, values: &[Value]);
        fn retain_operands(op: Op, keep: impl Fn(usize) -> bool);
        fn set_successor(op: Op, index: usize, target: Block, arguments: &[Value]);
        fn replace_uses(old: Value, new: Value);
        fn replace_uses_if(old: Value, new: Value, chosen: impl Fn(&Ir, Use) -> bool);
        fn set_attr(op: Op, name: &str, value: Option<Attr>);
        fn set_type(value: Value, ty: Type);
        fn change_results(op: Op, keep: impl Fn(usize) -> bool, added: &[Type]) -> ValueRange;
        fn retain_arguments(block: Block, keep: impl Fn(usize) -> bool);
        fn erase(op: Op);
        fn erase_block(block: Block);
        fn replace_op(op: Op, values: &[Value]);
        fn replace_with_new(op: Op, state: OpState) -> Op;
        fn inline_block(block: Block, position: Position, arguments: &[Value]) -> List<Value>;
        fn move_op(op: Op, position: Position);
        fn move_ops(block: Block, position: Position);
        fn split_block(op: Op) -> Block;
        fn append_block(region: Region, block: Block);
        fn move_block_after(block: Block, anchor: Block);
        fn move_blocks_after(source: Region, anchor: Block);
        fn take_region(source: Region) -> Region;
        fn clone_op(op: Op, position: Position, mapping: &mut Mapping) -> Op;
        fn clone_region(region: Region, mapping: &mut Mapping) -> Region;
        fn import_op(source: &Ir, op: Op, position: Position, mapping: &mut Mapping) -> Op;
        fn remove_links(op: Op, links: &[crate::define::Link]);
    }
}

fn halted_if(flow: ControlFlow<()>) -> PassResult {
    if flow.is_break() { Err(PassError::Halted) } else { Ok(()) }
}

impl Deref for Rewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}
