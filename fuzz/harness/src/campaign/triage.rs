//! From failures to findings: one reduced, stored program for each cause.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use passfuzz_engine::rewrite::{Coverage, Site, SiteKind};
use passfuzz_generate::Size;
use passfuzz_oracle::Kind;

use super::suspects::{self, Known};
use super::{Campaign, Cause, Listener, Plan, SiteCount, Summary};
use crate::finding::quoted;
use crate::known::is_same_cause;
use crate::outside::Signature;
use crate::reduce::Case;
use crate::{Checker, Finding, Result, interrupt, store};
use rustc_hash::FxHashMap;

pub(super) struct Triage<'a> {
    campaign: &'a Campaign<'a>,
    plan: &'a Plan<'a>,
    checker: Checker<'a>,
    start: Instant,
    /// Where the summary is stored, once it has been.
    summary_file: Option<PathBuf>,
    /// The reduced failures of an outside tool so far, and the cause for each message that it gave.
    known: Vec<Known>,
    messages: FxHashMap<String, usize>,
    pub summary: Summary,
}

/// How long after the end of a campaign the failures of an outside tool are still reduced.
const OVERTIME: Duration = Duration::from_secs(30);

/// A tool may take a second to print each stack trace, and one fault often crashes in several places.
const TIME_FOR_A_CRASH: Duration = Duration::from_secs(10);

/// The file's contents and the report's entry for a failure.
pub(crate) fn describe(checker: &mut Checker, case: &Case) -> Result<(Finding, Cause)> {
    let finding = Finding::new(case.subject.spelling(), checker, &case.program.ir, &case.fault);
    let is_left_alone =
        case.breaks_the_tool() || case.subject.as_outside().is_some() && interrupt::is_requested();
    let [before, after] = if is_left_alone {
        Default::default()
    } else {
        checker.guilty_step(&case.subject, &case.program)?
    };
    let cause = Cause {
        kind: finding.kind.to_string(),
        blame: finding.blame.clone(),
        count: 1,
        ops: Size::of(&case.program).ops,
        reproducer: finding.to_string(),
        before,
        after,
        ..Cause::default()
    };
    Ok((finding, cause))
}

impl<'a> Triage<'a> {
    pub fn new(campaign: &'a Campaign<'a>, plan: &'a Plan<'a>, start: Instant) -> Self {
        let mut left_out: Vec<_> =
            plan.vocabulary.left_out.iter().map(ToString::to_string).collect();
        left_out.sort();
        let summary = Summary {
            settings: settings(campaign),
            shard: campaign.shard,
            left_out,
            skipped: plan.seeds.as_ref().map(|seeds| seeds.skipped.clone()).unwrap_or_default(),
            ..Summary::new()
        };
        let checker = Checker::new(campaign.toolkit, campaign.options);
        Self {
            campaign,
            plan,
            checker,
            start,
            summary_file: None,
            known: Vec::new(),
            messages: FxHashMap::default(),
            summary,
        }
    }

    pub fn current(&mut self) -> &Summary {
        self.summary.seconds = self.start.elapsed().as_secs_f64();
        &self.summary
    }

    /// Takes the failures of one chunk, each with its program's number.
    pub fn add(
        &mut self,
        mut failures: Vec<(u64, Case)>,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let mut explained = 0;
        while !failures.is_empty() {
            if explained < self.known.len() && !interrupt::is_requested() {
                let causes = unless_interrupted(suspects::explain(
                    &mut self.checker,
                    &self.known,
                    &mut failures,
                ))?;
                causes
                    .into_iter()
                    .flatten()
                    .for_each(|cause| self.summary.findings[cause].count += 1);
                explained = self.known.len();
                continue;
            }
            let (index, case) = failures.remove(0);
            if case.subject.as_outside().is_some() {
                self.add_outside(index, case, listener)?;
            } else if self.count_for(self.cause_named(&case.fault.blame)).is_none() {
                let case = case.reduce(&mut self.checker, &mut |_| {})?;
                self.record(index, &case, listener)?;
            }
        }
        Ok(())
    }

    fn cause_named(&self, blame: &str) -> Option<usize> {
        self.summary.findings.iter().position(|cause| is_same_cause(&cause.blame, blame))
    }

    fn count_for(&mut self, cause: Option<usize>) -> Option<usize> {
        cause.inspect(|&cause| self.summary.findings[cause].count += 1)
    }

    fn add_outside(
        &mut self,
        index: u64,
        mut case: Case,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let message = case.fault.blame.clone();
        if self.count_for(self.messages.get(&message).copied()).is_some() {
            return Ok(());
        }
        let is_late = self
            .campaign
            .time
            .is_some_and(|time| self.start.elapsed().saturating_sub(time) > OVERTIME);
        if unless_interrupted(self.investigate(&mut case, is_late))? == Some(false) {
            return Ok(());
        } else if case.fault.blame.is_empty() {
            "not reduced, as the campaign was over".clone_into(&mut case.fault.blame);
        }
        let signature = Signature::of(&case.program.ir);
        let cause = match self.count_for(self.cause_named(&case.fault.blame)) {
            Some(cause) => cause,
            None => {
                self.record(index, &case, listener).map(|()| self.summary.findings.len() - 1)?
            }
        };
        if !message.is_empty() {
            self.messages.insert(message, cause);
        } else if !is_late && self.known.iter().all(|known| known.signature != signature) {
            self.known.push(Known { signature, cause });
        }
        Ok(())
    }

    /// Confirms a failure of a tool alone, reduces it and names its cause. Gives whether it was confirmed.
    fn investigate(&mut self, case: &mut Case, is_late: bool) -> Result<bool> {
        case.subject.as_outside().inspect(|outside| outside.forget_broken_outputs());
        if case.breaks_the_tool() {
            case.drop_passes(&mut self.checker)?;
        }
        // A crash has been seen alone already.
        if case.fault.failure.kind != Kind::Crash {
            let alone = self.checker.check(&case.subject, &case.program)?;
            let Some(fault) = alone.outcome.fault() else {
                case.subject
                    .as_outside()
                    .filter(|_| case.breaks_the_tool())
                    .inspect(|outside| outside.note_false_hang());
                self.summary.recount_failure(&alone);
                return Ok(false);
            };
            case.fault = fault.clone();
        }
        if is_late && case.fault.blame.is_empty() {
            return Ok(true);
        } else if !is_late && !case.is_slow_to_reduce() {
            let end = self.campaign.time.and_then(|time| (self.start + OVERTIME).checked_add(time));
            let share = case.breaks_the_tool().then(|| Instant::now() + TIME_FOR_A_CRASH);
            self.checker.reduction_deadline = end.into_iter().chain(share).min();
            *case = case.clone().reduce(&mut self.checker, &mut |_| {})?;
        }
        case.name_cause(&mut self.checker).map(|()| true)
    }

    fn record(&mut self, index: u64, case: &Case, listener: &mut dyn Listener) -> Result<()> {
        let (finding, mut cause) = describe(&mut self.checker, case)?;
        (cause.first_program, cause.seconds) = (index, self.start.elapsed().as_secs_f64());
        cause.known = self.campaign.known.contains(&finding);
        let stored = self
            .campaign
            .out
            .as_deref()
            .map(|folder| store::add_finding(folder, &finding))
            .transpose();
        cause.file = stored.as_ref().ok().cloned().flatten();
        // Shown even if the disk is full, so that it is not lost.
        listener.finding(&finding, &cause);
        self.summary.findings.push(cause);
        stored.and_then(|_| self.store_summary())
    }

    pub fn store_summary(&mut self) -> Result<()> {
        let json = self.current().to_json();
        match (&self.summary_file, &self.campaign.out) {
            (Some(path), _) => store::replace(path, json.as_bytes())?,
            (None, Some(folder)) => {
                let time = humantime::format_rfc3339_seconds(SystemTime::now())
                    .to_string()
                    .replace(['-', ':'], "");
                let stem = format!(
                    "campaign-{time}-{}of{}",
                    self.summary.shard.index, self.summary.shard.count
                );
                self.summary_file =
                    Some(store::add(folder, &stem, "json", json.as_bytes(), false)?);
            }
            (None, None) => {}
        }
        Ok(())
    }

    pub fn finish(mut self, coverage: &Coverage) -> Result<Summary> {
        let (registry, passes) = (&self.campaign.toolkit.registry, self.plan.own_passes());
        let counts = |kind| {
            let reachable = Site::all(kind)
                .into_iter()
                .filter(|site| passes.iter().any(|pass| pass.reaches(registry, site)));
            let count = |site| SiteCount {
                passed: coverage.tally(site).passed,
                refused: coverage.tally(site).refused,
            };
            reachable.map(|site| (site.name.to_owned(), count(site))).collect()
        };
        (self.summary.steps, self.summary.guards) =
            (counts(SiteKind::Step), counts(SiteKind::Guard));
        self.summary.complete = !interrupt::is_requested();
        self.store_summary().map(|()| self.summary)
    }
}

/// `None` after Ctrl-C, when what is at hand is still to be stored.
fn unless_interrupted<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(crate::Error::Interrupted) => Ok(None),
        other => other.map(Some),
    }
}

/// The flags that shards of one campaign have in common.
fn settings(campaign: &Campaign) -> String {
    let options = &campaign.options;
    let flags = [
        campaign.subject.as_ref().map(|subject| subject.spelling()),
        campaign.profile.map(|profile| ("profile", profile.name.to_owned())),
        options.disabled_guard.map(|guard| ("disable-guard", guard.name.to_owned())),
        options.contract.map(|contract| ("contract", contract.name.to_owned())),
        campaign.seeds.as_ref().map(|folder| ("seeds", folder.display().to_string())),
        campaign.runs.map(|runs| ("runs", runs.to_string())),
        Some(("ops", campaign.ops.to_string())),
        Some(("seed", campaign.seed.to_string())),
    ];
    let flags =
        flags.into_iter().flatten().map(|(name, value)| format!("--{name} {}", quoted(&value)));
    flags.collect::<Vec<_>>().join(" ")
}
