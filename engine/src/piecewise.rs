//! From text to text through a pipeline, a few functions at a time and on several threads.
//!
//! A piece stays in the processor's cache from its parse to its print, and the module is never in
//! memory as a whole. This way handles only success: errors and warnings are left to a run on the
//! whole module, which gives the same text where both apply.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, TrySendError};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use crate::ir::{Context, Ir, List, Op, Position};
use crate::pass::Pass;
use crate::pipeline::Pipeline;
use crate::rewrite::{Coverage, Observer, Rewriter};
use crate::text::{self, ParseOptions, PrintOptions};
use crate::verifier::{verify_contents, verify_symbol_uses};
use crate::{Diagnostic, Registry};

/// One thread parses, and cannot keep more than this many others busy.
const MOST_HELPERS: usize = 4;

/// Enough for a module that nests as deep as the parser allows.
const STACK_BYTES: usize = 16 << 20;

/// What to do with a text.
pub struct Piecewise<'a> {
    pub registry: &'a Registry,
    pub pipeline: &'a Pipeline,
    pub parse: &'a ParseOptions,
    pub print: PrintOptions,
    pub threads: usize,
}

/// A module whose functions are already text.
pub struct Printed {
    outline: Ir,
    contents: Vec<String>,
    options: PrintOptions,
}

impl Printed {
    pub fn write_to(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        self.outline.write_around(&self.contents, sink, self.options)
    }
}

/// What the threads share.
struct Progress {
    /// Each function without its body, and each use of a symbol, to be verified together.
    interface: Mutex<Ir>,
    texts: Mutex<Vec<(usize, String)>>,
    has_failed: AtomicBool,
}

impl Piecewise<'_> {
    /// Parses, verifies, runs the pipeline with a check after each pass, and prints.
    ///
    /// `None` if there is an error or a warning, if the module holds more than functions, if a pass
    /// is not [local](Pass::is_local), or if locations or stable names are wanted.
    pub fn run(&self, source: &str, part: Range<usize>) -> Option<Printed> {
        let is_local = self.pipeline.stages.iter().all(|stage| stage.pass.is_local);
        (is_local && !self.parse.keep_locations && !self.print.stable_names).then_some(())?;
        let context = self.parse.context.clone().unwrap_or_default();
        let options = ParseOptions { context: Some(context.clone()), ..self.parse.clone() };
        let progress = Progress::new(context);
        let helpers = self.threads.saturating_sub(1).min(MOST_HELPERS);
        let (sender, receiver) = mpsc::sync_channel(2 * helpers);
        let receiver = Mutex::new(receiver);
        let next_piece = || lock(&receiver).recv().ok();
        let outline = thread::scope(|scope| {
            let (sender, mut numbers) = (sender, 0..);
            let help = || std::iter::from_fn(next_piece).for_each(|it| self.finish(it, &progress));
            for _ in 0..helpers {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()?;
            }
            text::parse_in_pieces(self.registry, source, part, &options, &mut |ir| {
                if let Err(TrySendError::Full(piece) | TrySendError::Disconnected(piece)) =
                    sender.try_send((numbers.next()?, ir))
                {
                    self.finish(piece, &progress);
                }
                (!progress.has_failed.load(Ordering::Relaxed)).then_some(())
            })
        })?;
        (!progress.has_failed.load(Ordering::Relaxed)).then_some(())?;
        let interface = lock(&progress.interface);
        crate::verify(&outline).ok()?;
        verify_symbol_uses(&interface, interface.root(), interface.top_level_ops()).ok()?;
        let mut texts = std::mem::take(&mut *lock(&progress.texts));
        texts.sort_unstable_by_key(|(number, _)| *number);
        let contents = texts.into_iter().map(|(_, text)| text).collect();
        Some(Printed { outline, contents, options: self.print })
    }

    fn finish(&self, (number, mut ir): (usize, Ir), progress: &Progress) {
        let mut check = Check { progress, verified_revision: None };
        let coverage = Coverage::default();
        if check.verify(&ir).is_continue()
            && (self.pipeline)
                .run(&mut Rewriter::new(&mut ir, self.registry, &coverage, &mut check))
                .is_ok()
        {
            let text = ir.print_contents(self.print);
            lock(&progress.texts).push((number, text));
        } else {
            progress.has_failed.store(true, Ordering::Relaxed);
        }
    }
}

impl Progress {
    fn new(context: Context) -> Self {
        let interface = Mutex::new(Ir::with_context(context, 0));
        Self { interface, texts: Mutex::default(), has_failed: AtomicBool::new(false) }
    }

    /// Adds `ops` to the interface, with only their attributes and types.
    fn declare(&self, ir: &Ir, ops: impl Iterator<Item = Op>) {
        let mut interface = lock(&self.interface);
        let end = Position::End(interface.body(interface.root(), 0));
        for op in ops {
            let mut state = ir.state_of(op);
            let holder = interface.create_block(&ir.operand_types(op));
            state.operands = List::from(interface.arguments(holder));
            state.successors.clear();
            state.regions = ir.regions(op).iter().map(|_| interface.create_region()).collect();
            interface.create(end, state);
        }
    }
}

/// Verifies a piece at first, and after each pass that changed it.
struct Check<'a> {
    progress: &'a Progress,
    verified_revision: Option<u64>,
}

impl Check<'_> {
    fn verify(&mut self, ir: &Ir) -> ControlFlow<()> {
        let verified = self.verified_revision.replace(ir.revision());
        if verified != Some(ir.revision()) {
            let Ok(users) = verify_contents(ir) else { return ControlFlow::Break(()) };
            let functions = ir.top_level_ops().filter(|_| verified.is_none());
            let inner_users = users.into_iter().filter(|&op| ir.parent_op(op) != Some(ir.root()));
            self.progress.declare(ir, functions.chain(inner_users));
        }
        ControlFlow::Continue(())
    }
}

impl Observer for Check<'_> {
    fn after_pass(&mut self, ir: &Ir, _: &'static Pass) -> ControlFlow<()> {
        self.verify(ir)
    }

    fn warn(&mut self, _: &Diagnostic) {
        self.progress.has_failed.store(true, Ordering::Relaxed);
    }
}

/// A thread that panicked ends the whole run, so what it left behind is never used.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
