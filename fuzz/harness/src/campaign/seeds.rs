//! `--seeds DIR`: the user's own tests as the first programs, and their mutants as the rest.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use passfuzz_engine::ir::{Attr, Context, Ir};
use passfuzz_engine::text::{self, ParseOptions};
use passfuzz_generate::{Choices, Editor, Program};
use passfuzz_oracle::{Oracle, entry_points};
use rustc_hash::FxHashSet;

use super::summary::tally;
use crate::error::bail;
use crate::slice::Slicer;
use crate::source::{files_in, is_mlir};
use crate::{Campaign, Checked, Checker, Outcome, Result, Source, Toolkit};

/// How many mutants are kept to mutate further, and how many behaviours are remembered.
const MOST_MUTANTS: usize = 2048;
const MOST_BEHAVIOURS: usize = 1 << 16;

const INPUTS: usize = 8;

/// The budget for finding out whether a mutant ends.
const FUEL: u64 = 5_000;

/// A mutant is not kept once it has this many more ops than the largest seed.
const MOST_GROWTH: usize = 200;

/// Programs are kept as text, since each batch has a context of its own.
pub(crate) struct Seeds {
    originals: Vec<String>,
    most_ops: usize,
    /// How many files, parts or functions were passed over, by reason.
    pub skipped: BTreeMap<String, u64>,
    pool: Mutex<Pool>,
}

#[derive(Default)]
struct Pool {
    mutants: Vec<String>,
    behaviours: FxHashSet<u64>,
}

impl Seeds {
    pub fn load(campaign: &Campaign, folder: &Path) -> Result<Self> {
        let mut seeds = Self {
            originals: Vec::new(),
            most_ops: 0,
            skipped: BTreeMap::new(),
            pool: Mutex::default(),
        };
        let mut checker = Checker::new(campaign.toolkit, campaign.options);
        for path in files_in(&[folder.to_owned()], is_mlir)? {
            let Ok(source) = Source::read(&path) else {
                tally(&mut seeds.skipped, "it cannot be read as UTF-8 text", 1);
                continue;
            };
            for part in source.parts(true) {
                match load_part(campaign, &source.text[part])? {
                    Ok(ir) => seeds.add_functions(&mut checker, ir),
                    Err(reason) => tally(&mut seeds.skipped, &reason, 1),
                }
            }
        }
        if seeds.originals.is_empty() {
            let reasons: String = seeds
                .skipped
                .iter()
                .map(|(reason, count)| format!("\n{count:>8} skipped: {reason}"))
                .collect();
            bail!("{} has no .mlir test that can be run{reasons}", folder.display());
        }
        Ok(seeds)
    }

    /// Adds each public function as a seed of its own, with what it refers to. A test file has many,
    /// and a mutation of one that cannot be run would be wasted.
    fn add_functions(&mut self, checker: &mut Checker, ir: Ir) {
        let names: Vec<_> = entry_points(&ir).map(|(name, _)| name).collect();
        if names.len() > 1 {
            let slicer = Slicer::new(&ir);
            names.iter().for_each(|&name| self.add(checker, slicer.slice(&[name]), Some(name)));
        } else if ir.top_level_ops().next().is_some() {
            self.add(checker, ir, None);
        }
    }

    /// Adds a module if it can be run, from `entry` if one is given.
    fn add(&mut self, checker: &mut Checker, ir: Ir, entry: Option<Attr>) {
        let mut inputs = checker.toolkit.inputs_for(&[&ir], INPUTS);
        inputs.retain(|input| entry.is_none_or(|entry| input.entry == entry));
        let program = Program { inputs, ir };
        match Outcome::of(checker.compare(&program, &program.ir), String::new) {
            Outcome::Clean => {
                self.most_ops = self.most_ops.max(program.ir.op_slots());
                self.originals.push(program.ir.to_string());
            }
            Outcome::Inconclusive(reason) | Outcome::Refused(reason) => {
                tally(&mut self.skipped, &reason, 1)
            }
            Outcome::Failed(_) => tally(&mut self.skipped, "a function cannot stand alone", 1),
        }
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn parse(toolkit: &Toolkit, text: &str, context: &Context) -> Option<Program> {
        let options = ParseOptions { context: Some(context.clone()), ..ParseOptions::default() };
        let ir = text::parse_with(&toolkit.registry, text, 0..text.len(), &options).ok()?;
        Some(with_inputs(toolkit, ir))
    }

    fn random(
        &self,
        toolkit: &Toolkit,
        choices: &mut Choices,
        context: &Context,
    ) -> Option<Program> {
        let pool = self.pool();
        let texts = if pool.mutants.is_empty() || choices.chance(35) {
            &self.originals
        } else {
            &pool.mutants
        };
        let text = texts[choices.below(texts.len())].clone();
        drop(pool);
        Self::parse(toolkit, &text, context)
    }

    /// Seed `index`, or past the seeds a mutant, which may take in code of another or of `generated`.
    pub fn program(
        &self,
        toolkit: &Toolkit,
        index: u64,
        choices: &mut Choices,
        generated: &Program,
    ) -> Option<Program> {
        let context = generated.ir.context();
        if let Some(text) = self.originals.get(index as usize) {
            return Self::parse(toolkit, text, context);
        }
        let mut program = self.random(toolkit, choices, context)?;
        let other = choices.chance(50).then(|| self.random(toolkit, choices, context)).flatten();
        for _ in 0..choices.between(1, 4) {
            let editor = Editor::new(&toolkit.registry, &toolkit.semantics, &program, FUEL);
            program = editor
                .mutate(&program, other.as_ref().unwrap_or(generated), choices)
                .unwrap_or(program);
        }
        Some(with_inputs(toolkit, program.ir))
    }

    /// Keeps a program that made the subject do something new, and do it right.
    pub fn learn(&self, program: &Program, checked: &Checked) {
        let mut pool = self.pool();
        if pool.behaviours.len() == MOST_BEHAVIOURS {
            pool.behaviours.clear();
        }
        let is_small = program.ir.all_ops().nth(self.most_ops + MOST_GROWTH).is_none();
        if matches!(checked.outcome, Outcome::Clean)
            && is_small
            && pool.behaviours.insert(checked.behaviour)
        {
            if pool.mutants.len() == MOST_MUTANTS {
                pool.mutants.swap_remove(checked.behaviour as usize % MOST_MUTANTS);
            }
            pool.mutants.push(program.ir.to_string());
        }
    }
}

/// Searched inputs, without those that take long unless all do.
fn with_inputs(toolkit: &Toolkit, ir: Ir) -> Program {
    let all = toolkit.inputs_for(&[&ir], INPUTS);
    let baseline =
        Oracle::new(&toolkit.semantics, FUEL + 10 * ir.op_slots() as u64).baseline(&ir, &all);
    let quick: Vec<_> = baseline.inputs().cloned().collect();
    Program { inputs: if quick.is_empty() { all.into_iter().take(2).collect() } else { quick }, ir }
}

/// The module in one part of a test file, or why it is of no use.
fn load_part(campaign: &Campaign, part: &str) -> Result<std::result::Result<Ir, String>> {
    if part.contains("expected-error") {
        return Ok(Err("it expects an error".to_owned()));
    }
    let source =
        Source::new("", part).made_readable(campaign.toolkit, campaign.subject.as_ref())?;
    Ok(match text::parse(&campaign.toolkit.registry, &source.text) {
        Err(error) => Err(format!("it does not parse: {error}")),
        Ok(ir) => match passfuzz_engine::verify(&ir) {
            Err(error) => Err(format!("it does not verify: {error}")),
            Ok(()) => Ok(ir),
        },
    })
}
