//! One page that needs nothing else: no script, font or style from outside.

use askama::Template;

use super::{Report, command, graph};
use crate::{Cause, Finding, Summary, Toolkit};

struct Entry<'a> {
    cause: &'a Cause,
    finding: &'a Finding,
    command: String,
    /// Each line of the diff with its CSS class.
    diff: Vec<(&'static str, String)>,
    /// The graph before and after, as SVG whose text is escaped.
    pictures: Option<[String; 2]>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    summary: &'a Summary,
    entries: Vec<Entry<'a>>,
    messages: [(&'static str, &'a std::collections::BTreeMap<String, u64>); 3],
    /// The points of the step line of causes over time, in a box of 100 by 100, and its last second.
    timeline: String,
    seconds: f64,
}

pub(super) fn render(report: &Report, toolkit: &Toolkit) -> String {
    let classed = |line: &str| {
        let class = match line.as_bytes().first() {
            Some(b'-') => "removed",
            Some(b'+') => "added",
            _ => "same",
        };
        (class, line.to_owned())
    };
    let entry = |(cause, finding): (_, _)| Entry {
        command: command(cause, finding),
        diff: Cause::diff(cause).lines().map(classed).collect(),
        pictures: graph::pictures(&toolkit.registry, cause, finding.is_of_own_passes()),
        cause,
        finding,
    };
    let mut times: Vec<f64> = report.summary.findings.iter().map(|cause| cause.seconds).collect();
    times.sort_by(f64::total_cmp);
    let seconds = report
        .shards
        .iter()
        .map(|shard| shard.seconds)
        .chain(times.last().copied())
        .fold(1e-3, f64::max);
    let height = |count: usize| 100.0 - 100.0 * count as f64 / times.len().max(1) as f64;
    let steps = times.iter().enumerate().map(|(index, time)| {
        let x = 100.0 * time / seconds;
        format!(" {x:.2},{:.2} {x:.2},{:.2}", height(index), height(index + 1))
    });
    let timeline = format!("0,100{} 100,{:.2}", steps.collect::<String>(), height(times.len()));
    let summary = &report.summary;
    let messages = [
        ("Refused", &summary.refusals),
        ("Inconclusive", &summary.inconclusive),
        ("Skipped", &summary.skipped),
    ];
    let page = Page {
        report,
        summary,
        messages,
        entries: report.causes().map(entry).collect(),
        timeline,
        seconds,
    };
    page.render().expect("writing to a string succeeds")
}
