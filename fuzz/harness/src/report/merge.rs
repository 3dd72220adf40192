//! Reading the summaries of campaigns, and making one of all their shards.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Report;
use crate::campaign::tally;
use crate::error::bail;
use crate::known::{cause_of, is_same_cause};
use crate::source::files_in;
use crate::{Cause, Error, Finding, KnownCauses, Result, Source, Summary};

fn read_summary(path: &Path) -> Result<Summary> {
    let source = Source::read(path)?;
    let no_summary =
        |why: String| Error::Usage(format!("{} is no campaign summary: {why}", source.name));
    let summary: Summary = serde_json::from_str(source.text.trim_start_matches('\u{feff}'))
        .map_err(|error| no_summary(error.to_string()))?;
    match summary.format {
        Summary::FORMAT => {}
        0 => return Err(no_summary("it has no \"format\"".to_owned())),
        newer => bail!(
            "{} has format {newer}, and this passfuzz reads format {}; upgrade it",
            source.name,
            Summary::FORMAT
        ),
    }
    if summary.settings.is_empty() {
        return Err(no_summary("it is not from `fuzz`".to_owned()));
    }
    // The folder may have been moved, or copied from another machine.
    let relocate = |cause: Cause| Cause {
        file: cause.file.as_ref().and_then(|file| Some(path.with_file_name(file.file_name()?))),
        ..cause
    };
    Ok(Summary { findings: summary.findings.into_iter().map(relocate).collect(), ..summary })
}

fn add_counts(total: &mut Summary, run: &Summary) {
    total.programs += run.programs;
    total.compared += run.compared;
    total.changed += run.changed;
    total.changed_and_compared += run.changed_and_compared;
    total.rewrites += run.rewrites;
    total.seconds += run.seconds;
    for (sums, counts) in
        [(&mut total.refusals, &run.refusals), (&mut total.inconclusive, &run.inconclusive)]
    {
        counts.iter().for_each(|(message, &count)| tally(sums, message, count));
    }
    for (sums, sites) in [(&mut total.steps, &run.steps), (&mut total.guards, &run.guards)] {
        for (name, count) in sites {
            let sum = sums.entry(name.clone()).or_default();
            (sum.passed, sum.refused) = (sum.passed + count.passed, sum.refused + count.refused);
        }
    }
}

impl Report {
    /// Reads the `campaign-*.json` files in `folders`, at any depth.
    pub fn read(folders: &[PathBuf], known: &KnownCauses) -> Result<Self> {
        let is_summary = |path: &Path| {
            path.file_name()
                .and_then(|name| name.to_str())
                .is_some_and(|name| name.starts_with("campaign-") && name.ends_with(".json"))
        };
        let mut by_settings = BTreeMap::<_, Vec<Summary>>::new();
        for path in files_in(folders, is_summary)? {
            let summary = read_summary(&path)?;
            by_settings
                .entry((summary.settings.clone(), summary.shard.count))
                .or_default()
                .push(summary);
        }
        if by_settings.is_empty() {
            bail!(
                "there is no campaign-*.json in these folders; give those that `fuzz --out` wrote to"
            );
        }
        let mut report = Self { summary: Summary::new(), ..Self::default() };
        for runs in by_settings.into_values() {
            for cause in report.add_campaign(runs) {
                report.add_cause(cause, known)?;
            }
        }
        report.summary.complete = report.problems.is_empty();
        report.summary.left_out.sort();
        report.summary.left_out.dedup();
        Ok(report)
    }

    /// Adds the runs of one campaign, and gives their causes. Of several runs of a shard only the best
    /// is counted, but the causes of all are kept.
    fn add_campaign(&mut self, mut runs: Vec<Summary>) -> Vec<Cause> {
        runs.sort_by_key(|run| (run.shard.index, std::cmp::Reverse((run.complete, run.programs))));
        let (settings, count) = (runs[0].settings.clone(), runs[0].shard.count);
        let mut campaign = Summary { settings: settings.clone(), ..Summary::new() };
        let (mut causes, mut expected) = (Vec::new(), 1);
        for repeats in runs.chunk_by(|a, b| a.shard == b.shard) {
            let (best, index) = (&repeats[0], repeats[0].shard.index);
            self.note_missing(expected..index, count, &settings);
            expected = index.saturating_add(1);
            if !best.complete {
                self.problems.push(format!("shard {index}/{count} of `{settings}` did not finish"));
            } else if count > 1 && repeats.get(1).is_some_and(|second| second.complete) {
                self.problems.push(format!(
                    "shard {index}/{count} of `{settings}` is repeated, and counted once"
                ));
            }
            add_counts(&mut campaign, best);
            causes.extend(best.findings.iter().cloned());
            let uncounted = repeats[1..].iter().flat_map(|run| &run.findings);
            causes.extend(uncounted.map(|cause| Cause { count: 0, ..cause.clone() }));
            self.shards.push(best.clone());
        }
        self.note_missing(expected..count.saturating_add(1), count, &settings);
        add_counts(&mut self.summary, &campaign);
        // Every shard reads all seeds and probes the same tool.
        let Summary { skipped, left_out, .. } = &mut self.summary;
        runs[0].skipped.iter().for_each(|(reason, &count)| tally(skipped, reason, count));
        left_out.extend_from_slice(&runs[0].left_out);
        self.campaigns.push(campaign);
        // The earliest program stands for a cause, as it does in a single run.
        causes.sort_by_key(|cause| (cause.first_program, cause.count == 0));
        causes
    }

    fn add_cause(&mut self, mut cause: Cause, known: &KnownCauses) -> Result<()> {
        let name = format!("the finding for {}", cause.blame);
        let Some(finding) = Finding::parse(&Source::new(&name, &cause.reproducer))? else {
            bail!("{name} has no reproducer");
        };
        cause.known |= known.contains(&finding);
        let is_same = |other| is_same_cause(&cause_of(other), &cause_of(&finding));
        match self.findings.iter().position(is_same) {
            Some(index) => {
                let first = &mut self.summary.findings[index];
                first.count += cause.count;
                first.seconds = first.seconds.min(cause.seconds);
                first.known &= cause.known;
            }
            None => {
                self.summary.findings.push(Cause { count: cause.count.max(1), ..cause });
                self.findings.push(finding);
            }
        }
        Ok(())
    }

    fn note_missing(&mut self, Range { start, end }: Range<u64>, count: u64, settings: &str) {
        self.problems.push(match end.saturating_sub(start) {
            0 => return,
            1 => format!("shard {start}/{count} of `{settings}` is missing"),
            _ => {
                format!("shards {start}/{count} to {}/{count} of `{settings}` are missing", end - 1)
            }
        });
    }
}
