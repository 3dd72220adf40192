//! Merging campaigns, and writing the result for people and for CI services.

mod graph;
mod html;
mod junit;
mod sarif;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::campaign::tally;
use crate::error::bail;
use crate::known::is_same_cause;
use crate::source::files_in;
use crate::{Cause, Error, Finding, KnownCauses, Result, Source, Summary, Toolkit, store};

pub(crate) struct Report {
    /// The sum of the campaigns, with one entry for each cause.
    pub summary: Summary,
    /// The finding of each cause.
    findings: Vec<Finding>,
    campaigns: Vec<Summary>,
    /// Missing, repeated and unfinished shards.
    pub problems: Vec<String>,
}

fn read_summary(path: &Path) -> Result<Summary> {
    let source = Source::read(path)?;
    let summary: Summary = serde_json::from_str(source.text.trim_start_matches('\u{feff}'))
        .map_err(|error| Error::Usage(format!("{}: {error}", source.name)))?;
    if summary.format != Summary::FORMAT {
        bail!(
            "{} has format {}, and this passfuzz reads format {}; upgrade it",
            source.name,
            summary.format,
            Summary::FORMAT
        );
    }
    // The folder may have been moved, or copied from another machine.
    let relocate = |cause: Cause| Cause {
        file: cause.file.as_ref().and_then(|file| Some(path.with_file_name(file.file_name()?))),
        ..cause
    };
    Ok(Summary { findings: summary.findings.into_iter().map(relocate).collect(), ..summary })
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
        let summary = Summary { complete: true, ..Summary::new() };
        let mut report =
            Self { summary, findings: Vec::new(), campaigns: Vec::new(), problems: Vec::new() };
        by_settings.into_values().for_each(|runs| report.add_shards(runs));
        report.summary.complete = report.problems.is_empty();
        for cause in &mut report.summary.findings {
            let finding = Finding::parse(&Source::new(
                format!("the finding for {}", cause.blame),
                &cause.reproducer,
            ))?;
            let finding = finding.ok_or_else(|| {
                Error::Usage(format!("the finding for {} has no reproducer", cause.blame))
            })?;
            cause.known |= known.contains(&finding);
            report.findings.push(finding);
        }
        Ok(report)
    }

    /// Adds the runs of one campaign. Of several runs of a shard only the best is counted, but the
    /// findings of all are kept.
    fn add_shards(&mut self, mut runs: Vec<Summary>) {
        runs.sort_by_key(|run| (run.shard.index, std::cmp::Reverse((run.complete, run.programs))));
        let (settings, count) = (runs[0].settings.clone(), runs[0].shard.count);
        let mut causes = Vec::new();
        let mut expected = 1;
        for repeats in runs.chunk_by(|a, b| a.shard == b.shard) {
            let (best, index) = (&repeats[0], repeats[0].shard.index);
            self.note_missing(expected..index, count, &settings);
            expected = index + 1;
            if !best.complete {
                self.problems.push(format!("shard {index}/{count} of `{settings}` did not finish"));
            } else if count > 1 && repeats.get(1).is_some_and(|second| second.complete) {
                self.problems.push(format!(
                    "shard {index}/{count} of `{settings}` is repeated, and counted once"
                ));
            }
            self.add_counts(best);
            causes.extend(best.findings.iter().cloned());
            causes.extend(
                repeats[1..]
                    .iter()
                    .flat_map(|run| &run.findings)
                    .map(|cause| Cause { count: 0, ..cause.clone() }),
            );
            self.campaigns.push(best.clone());
        }
        self.note_missing(expected..count.saturating_add(1), count, &settings);
        // The earliest program stands for a cause, as it does in a single run.
        causes.sort_by_key(|cause| (cause.first_program, cause.count == 0));
        for cause in causes {
            match self
                .summary
                .findings
                .iter_mut()
                .find(|known| is_same_cause(&known.blame, &cause.blame))
            {
                Some(known) => {
                    (known.count, known.seconds) =
                        (known.count + cause.count, known.seconds.min(cause.seconds))
                }
                None => self.summary.findings.push(Cause { count: cause.count.max(1), ..cause }),
            }
        }
    }

    fn note_missing(&mut self, indices: std::ops::Range<u64>, count: u64, settings: &str) {
        match indices.end.saturating_sub(indices.start) {
            0 => {}
            1 => self
                .problems
                .push(format!("shard {}/{count} of `{settings}` is missing", indices.start)),
            _ => self.problems.push(format!(
                "shards {}/{count} to {}/{count} of `{settings}` are missing",
                indices.start,
                indices.end - 1
            )),
        }
    }

    fn add_counts(&mut self, run: &Summary) {
        let total = &mut self.summary;
        total.programs += run.programs;
        total.compared += run.compared;
        total.changed += run.changed;
        total.changed_and_compared += run.changed_and_compared;
        total.rewrites += run.rewrites;
        total.seconds += run.seconds;
        for (sums, counts) in [
            (&mut total.refusals, &run.refusals),
            (&mut total.inconclusive, &run.inconclusive),
            (&mut total.skipped, &run.skipped),
        ] {
            counts.iter().for_each(|(message, &count)| tally(sums, message, count));
        }
        for (sums, sites) in [(&mut total.steps, &run.steps), (&mut total.guards, &run.guards)] {
            for (name, count) in sites {
                let sum = sums.entry(name.clone()).or_default();
                (sum.passed, sum.refused) =
                    (sum.passed + count.passed, sum.refused + count.refused);
            }
        }
    }

    /// Why the campaigns do not show that all is well, even with no finding.
    pub fn proves_nothing(&self) -> Option<&'static str> {
        let shards =
            (!self.problems.is_empty()).then_some("shards are missing, repeated or unfinished");
        shards.or_else(|| self.campaigns.iter().find_map(Summary::proves_nothing))
    }

    fn causes(&self) -> impl Iterator<Item = (&Cause, &Finding)> {
        self.summary.findings.iter().zip(&self.findings)
    }

    /// Writes the three reports, and gives their paths.
    pub fn write(&self, toolkit: &Toolkit, folder: &Path) -> Result<Vec<PathBuf>> {
        store::prepare(folder)?;
        let files = [
            ("report.html", html::render(self, toolkit)),
            ("junit.xml", junit::render(self)),
            ("report.sarif", sarif::render(self)),
        ];
        files
            .into_iter()
            .map(|(name, text)| {
                store::replace(&folder.join(name), text.as_bytes()).map(|()| folder.join(name))
            })
            .collect()
    }
}

/// The command that replays a cause.
fn command(cause: &Cause, finding: &Finding) -> String {
    finding.command(
        &cause
            .file
            .as_ref()
            .map_or("FILE".to_owned(), |file| crate::finding::quoted(&file.to_string_lossy())),
    )
}

/// A few lines of plain text about a cause.
fn explanation(cause: &Cause, finding: &Finding) -> String {
    let input = finding.input().map(|input| format!("input: {input}\n")).unwrap_or_default();
    format!(
        "{input}expected: {}\nactual: {}\nreplay: {}",
        finding.expected,
        finding.actual,
        command(cause, finding)
    )
}
