//! From failures to findings: one reduced, stored program for each cause.

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use passfuzz_engine::rewrite::{Coverage, Site, SiteKind};
use passfuzz_generate::Size;

use super::{Campaign, Cause, Listener, Plan, SiteCount, Summary};
use crate::finding::quoted;
use crate::reduce::Case;
use crate::{Checker, Finding, Result, interrupt, store};

pub(super) struct Triage<'a> {
    campaign: &'a Campaign<'a>,
    plan: &'a Plan<'a>,
    checker: Checker<'a>,
    start: Instant,
    /// Where the summary is stored, once it has been.
    summary_file: Option<PathBuf>,
    pub summary: Summary,
}

/// The file's contents and the report's entry for a failure.
pub(crate) fn describe(checker: &mut Checker, case: &Case) -> Result<(Finding, Cause)> {
    let finding =
        Finding::new(case.subject.spelling(), &checker.options, &case.program.ir, &case.fault);
    let [before, after] = checker.guilty_step(&case.subject, &case.program)?;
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
        let summary =
            Summary { settings: settings(campaign), shard: campaign.shard, ..Summary::new() };
        let checker = Checker::new(campaign.toolkit, campaign.options);
        Self { campaign, plan, checker, start, summary_file: None, summary }
    }

    pub fn current(&mut self) -> &Summary {
        self.summary.seconds = self.start.elapsed().as_secs_f64();
        &self.summary
    }

    /// Takes the failures of one chunk, each with its program's number.
    pub fn add(&mut self, failures: Vec<(u64, Case)>, listener: &mut dyn Listener) -> Result<()> {
        for (index, case) in failures {
            if !self.count_if_known(&case.fault.blame) {
                let case = case.reduce(&mut self.checker, &mut |_| {})?;
                self.record(index, &case, listener)?;
            }
        }
        Ok(())
    }

    fn count_if_known(&mut self, blame: &str) -> bool {
        self.summary
            .findings
            .iter_mut()
            .find(|cause| cause.blame == blame)
            .map(|cause| cause.count += 1)
            .is_some()
    }

    fn record(&mut self, index: u64, case: &Case, listener: &mut dyn Listener) -> Result<()> {
        let (finding, mut cause) = describe(&mut self.checker, case)?;
        (cause.first_program, cause.seconds) = (index, self.start.elapsed().as_secs_f64());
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

    fn store_summary(&mut self) -> Result<()> {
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

/// The flags that shards of one campaign have in common.
fn settings(campaign: &Campaign) -> String {
    let options = &campaign.options;
    let flags = [
        campaign.subject.as_ref().map(|subject| subject.spelling()),
        campaign.profile.map(|profile| ("profile", profile.name.to_owned())),
        options.disabled_guard.map(|guard| ("disable-guard", guard.name.to_owned())),
        options.contract.map(|contract| ("contract", contract.name.to_owned())),
        campaign.runs.map(|runs| ("runs", runs.to_string())),
        Some(("ops", campaign.ops.to_string())),
        Some(("seed", campaign.seed.to_string())),
    ];
    let flags =
        flags.into_iter().flatten().map(|(name, value)| format!("--{name} {}", quoted(&value)));
    flags.collect::<Vec<_>>().join(" ")
}
