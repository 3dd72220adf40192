//! Finding out by trial what a tool can do and what it reads.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use passfuzz_engine::Registry;
use passfuzz_engine::ir::Ir;
use passfuzz_engine::text::{PrintOptions, SPLIT_MARKER};
use passfuzz_generate::{Feature, Vocabulary};
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::{Answer, Batch};
use super::command::Command;
use super::verdict::error_message;
use super::{Host, Outside};
use crate::Result;
use crate::error::bail;

const TRIVIAL: &str =
    "module {\n  func.func @main(%arg0: i32) -> i32 {\n    func.return %arg0 : i32\n  }\n}\n";

/// For each family of tools: the flags for generic output, and those for a file of many modules
/// that goes on after an error.
const FAMILIES: [(&[&str], &[&str]); 2] = [
    (&["--mlir-print-op-generic", "--mlir-disable-threading"], &["--split-input-file"]),
    (
        &["--print-op-generic"],
        &["--split-input-file", "--parsing-diagnostics", "--verify-diagnostics"],
    ),
];

/// In order of preference. In the custom form a tool cannot overlook a flag that it does not know.
const SYNTAXES: [PrintOptions; 3] = {
    let custom = PrintOptions { generic: false, ..PrintOptions::GENERIC };
    [custom, PrintOptions { without_properties: true, ..custom }, PrintOptions::GENERIC]
};

/// Probing for the vocabulary ends after this many rounds, or once a round finds nothing to leave out.
const ROUNDS: usize = 6;

/// A probe makes do with the answers that it has after this long.
const BATCH_TIME: Duration = Duration::from_secs(4);

impl Host {
    pub(super) fn is_mlir_opt(&self) -> bool {
        self.flags == FAMILIES[0].0
    }
}

impl Outside {
    /// Fails with the tool's own message if it does not start.
    pub(super) fn probed(command: Command, mut host: Host) -> Result<Self> {
        let start = Instant::now();
        let first = host.send(&command, TRIVIAL, &[], host.timeout)?;
        let is_about_the_program = first.stderr.contains("<stdin>:")
            || host.tensorflow.is_some() && !first.stderr.contains("pass_pipeline");
        if first.is_orderly() && !first.succeeded() && !is_about_the_program {
            let message: Vec<_> =
                first.stderr.lines().chain(first.stdout.lines()).take(12).collect();
            let silence = message.is_empty().then(|| error_message(&first));
            let message = silence.unwrap_or_else(|| message.join("\n"));
            bail!("the subject fails on a trivial program:\n{message}");
        }
        if first.is_orderly() {
            host.startup = Some(start.elapsed());
            let bare = command.with_passes(|_| false);
            host.runs_bare =
                bare != command && host.send(&bare, TRIVIAL, &[], host.timeout)?.succeeded();

            let plain = if host.runs_bare { &bare } else { &command };
            for (flags, split_flags) in FAMILIES.into_iter().filter(|_| host.tensorflow.is_none()) {
                let two = host.send(
                    plain,
                    &format!("{TRIVIAL}{SPLIT_MARKER}\n{TRIVIAL}"),
                    &[flags, split_flags].concat(),
                    host.timeout,
                )?;
                if two.succeeded() && two.stdout.contains(SPLIT_MARKER) {
                    host.split_flags = Some(split_flags);
                    host.flags = if two.stdout.contains("\"func.func\"") { flags } else { &[] };
                    break;
                }
            }
        }
        Ok(Self { command, host: Arc::new(host), syntax: None })
    }

    fn probe_batch<'a>(&'a self, registry: &'a Registry) -> Batch<'a> {
        Batch {
            subject: self,
            registry,
            deadline: Some(Instant::now() + BATCH_TIME),
            is_hurried: true,
        }
    }

    /// Which of `programs` the tool reads, with all that they hold; `None` where it broke.
    fn accepts(&self, registry: &Registry, programs: &[&Ir]) -> Result<Vec<Option<bool>>> {
        let (subject, is_bare) = (self.bare().unwrap_or_else(|| self.clone()), self.host.runs_bare);
        let answers = subject.probe_batch(registry).answers(programs)?;
        let is_accepted = |(program, answer): (&&Ir, Answer)| match answer {
            Answer::Module(output) => {
                Some(!is_bare || features(program).is_subset(&features(&output)))
            }
            Answer::Error(_) => Some(false),
            Answer::Unreadable(..) => Some(true),
            Answer::Crash(_) | Answer::Hang(_) => None,
        };
        Ok(programs.iter().zip(answers).map(is_accepted).collect())
    }

    /// Settles on the syntax in which the tool reads most of `samples`, unless that is done.
    pub(super) fn choose_syntax(&self, registry: &Registry, samples: &[&Ir]) -> Result<()> {
        let mut best = (0, SYNTAXES[0]);
        for syntax in SYNTAXES {
            if self.host.syntax.get().is_some() || !self.host.runs_bare || best.0 == samples.len() {
                break;
            }
            let trial = Self { syntax: Some(syntax), ..self.clone() };
            let answers = trial.accepts(registry, samples)?;
            // As a share of all samples, since a probe may be cut short.
            let accepted =
                answers.iter().filter(|&&is_accepted| is_accepted != Some(false)).count();
            let count = accepted * samples.len() / answers.len().max(1);
            best = std::cmp::max_by_key((count, syntax), best, |entry| entry.0);
        }
        self.host.syntax.get_or_init(|| best.1);
        Ok(())
    }

    /// For each of some groups of programs, whether the tool takes some of them, and whether its
    /// passes change one.
    pub(crate) fn suitability(
        &self,
        registry: &Registry,
        groups: &[Vec<Ir>],
    ) -> Result<Vec<(bool, bool)>> {
        // The syntax is not settled yet, and this one is read by old and new tools alike.
        let subject = Self { syntax: Some(SYNTAXES[1]), ..self.clone() };
        let judge = |group: &Vec<Ir>| {
            let answers =
                subject.probe_batch(registry).answers(&group.iter().collect::<Vec<_>>())?;
            let outputs = group.iter().zip(&answers).filter_map(|(old, answer)| {
                if let Answer::Module(new) = answer { Some((old, new)) } else { None }
            });
            // A program so small that it has none of its dialect's ops is taken by any tool.
            let is_taken = outputs.clone().count() * 6 >= answers.len()
                || answers.iter().any(|answer| matches!(answer, Answer::Crash(_)));
            Ok((
                is_taken,
                is_taken
                    && outputs
                        .into_iter()
                        .any(|(old, new)| !super::modules::is_unchanged(old, new)),
            ))
        };
        groups.iter().map(judge).collect()
    }

    /// Whether many probes cost little.
    pub(crate) fn is_cheap_to_probe(&self) -> bool {
        self.host.startup.is_some()
            && (self.host.split_flags.is_some() || self.host.tensorflow.is_some())
    }

    /// Finds what to leave out of generated programs, and whether they may share a module. `sample`
    /// makes that many small programs for a round, in one context.
    pub(crate) fn adapt(
        &self,
        registry: &Registry,
        sample: &mut dyn FnMut(usize, usize, &Vocabulary) -> Vec<Ir>,
    ) -> Result<Vocabulary> {
        let (mut vocabulary, mut proven) = (Vocabulary::default(), FxHashSet::default());
        if self.host.startup.is_none() {
            return Ok(vocabulary);
        }
        let count = if self.host.split_flags.is_some() {
            400
        } else if self.host.runs_bare {
            150
        } else {
            40
        };
        for round in 0..ROUNDS {
            let programs = sample(round, count, &vocabulary);
            let programs: Vec<_> = programs.iter().collect();
            self.choose_syntax(registry, &programs[..count / 4])?;
            let mut rejected = Vec::new();
            for (program, is_accepted) in programs.iter().zip(self.accepts(registry, &programs)?) {
                match is_accepted {
                    Some(true) => proven.extend(features(program)),
                    Some(false) => rejected.push(features(program)),
                    None => {}
                }
            }
            let suspects = explain(rejected, &proven);
            if suspects.is_empty() || proven.is_empty() {
                break;
            }
            vocabulary.left_out.extend(suspects);
        }
        vocabulary.left_out.retain(|feature| !proven.contains(feature));
        let programs =
            sample(ROUNDS, if self.host.split_flags.is_some() { 96 } else { 12 }, &vocabulary);
        if self.host.tensorflow.is_none()
            && self.merges_faithfully(registry, &programs.iter().collect::<Vec<_>>())?
        {
            self.host.merge_credit.store(4, Ordering::Relaxed);
        }
        Ok(vocabulary)
    }

    /// Whether the tool makes the same of these programs in one module as of each in its own.
    fn merges_faithfully(&self, registry: &Registry, programs: &[&Ir]) -> Result<bool> {
        // A few batches, as any one may have a program that the tool refuses or dies on.
        let batch = self.probe_batch(registry);
        for programs in programs.chunks(programs.len().div_ceil(3)) {
            if let Some(merged) = batch.merged(programs)? {
                let is_same = |(answer, merged): (Answer, Ir)| matches!(answer, Answer::Module(ir) if ir.print(PrintOptions::GENERIC) == merged.print(PrintOptions::GENERIC));
                return Ok(batch.answers(programs)?.into_iter().zip(merged).all(is_same));
            }
        }
        Ok(false)
    }
}

fn features(ir: &Ir) -> FxHashSet<Feature> {
    ir.all_ops().flat_map(|op| Feature::of(ir, op)).collect()
}

/// A few features that were never accepted and that account for the `rejected` programs: again and
/// again the one that most of the rest have, and among equals the most general.
fn explain(mut rejected: Vec<FxHashSet<Feature>>, proven: &FxHashSet<Feature>) -> Vec<Feature> {
    let mut suspects = Vec::new();
    loop {
        let mut counts = FxHashMap::<Feature, usize>::default();
        rejected
            .iter()
            .flatten()
            .filter(|feature| !proven.contains(feature))
            .for_each(|&f| *counts.entry(f).or_default() += 1);
        let generality = |feature: &Feature| {
            (
                matches!(feature, Feature::Type(_)),
                matches!(feature, Feature::Op(_)),
                matches!(feature, Feature::Attr(..)),
            )
        };
        let best = counts
            .into_iter()
            .max_by_key(|(feature, count)| (*count, generality(feature), feature.to_string()));
        // One rejection may have any reason.
        let Some((feature, _)) = best.filter(|(_, count)| *count > 1) else { return suspects };
        rejected.retain(|features| !features.contains(&feature));
        suspects.push(feature);
    }
}
