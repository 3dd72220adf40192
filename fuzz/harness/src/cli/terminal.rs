//! What commands show a person. Findings and verdicts go to stdout, progress to stderr.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Status, program_name};
use crate::finding::quoted;
use crate::{Cause, Error, Finding, Listener, Result, Summary};

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();

/// How many lines of a diff, and how many messages or names of a list, are shown.
const DIFF_LINES: usize = 60;
const MESSAGES: usize = 8;
const NAMES: usize = 40;

/// Writes a line to stderr, where a closed pipe is no reason to stop.
pub(super) fn note(text: impl std::fmt::Display) {
    _ = writeln!(anstream::stderr(), "{text}");
}

pub(super) fn show_error(error: &Error) {
    match error {
        Error::Located(rendered) => note(rendered),
        other => note(format_args!("{RED}error{RED:#}: {other}")),
    }
}

/// One line that is rewritten in place, or in a log a new one now and then.
pub(super) struct Progress {
    bar: ProgressBar,
    last_logged: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        Self { bar: ProgressBar::new_spinner().with_style(style), last_logged: Instant::now() }
    }

    pub fn update(&mut self, text: String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(text);
        } else if self.last_logged.elapsed() > Duration::from_secs(10) {
            self.last_logged = Instant::now();
            note(text);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Shows a command's findings as they come, and its summary at the end.
pub(super) struct Terminal {
    /// With `--json`, stdout holds only that, and all else goes to stderr.
    is_json: bool,
    pub progress: Progress,
}

impl Terminal {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, progress: Progress::new() }
    }

    /// The verdict is in the exit code and the files, so a reader that has gone changes nothing.
    pub fn say(&self, text: &str) {
        _ = self.try_to_say(text);
    }

    fn try_to_say(&self, text: &str) -> std::io::Result<()> {
        self.progress.bar.suspend(|| {
            if self.is_json {
                note(text);
                return Ok(());
            }
            writeln!(anstream::stdout(), "{text}")
        })
    }

    /// Shows the summary, and gives the status. `nothing` says why the run proves nothing, if so.
    pub fn conclude(self, summary: &Summary, nothing: Option<&str>) -> Result<Status> {
        let (status, verdict) = match (summary.new_findings().count(), nothing) {
            (0, Some(reason)) => {
                (Status::Inconclusive, format!("{BOLD}inconclusive{BOLD:#}: {reason}"))
            }
            (0, None) if summary.findings.is_empty() => {
                (Status::Clean, format!("{GREEN}no findings{GREEN:#}"))
            }
            (0, None) => (
                Status::Clean,
                format!("{GREEN}no new findings{GREEN:#} ({} known)", summary.findings.len()),
            ),
            (count, _) => {
                (Status::Finding, format!("{RED}{}{RED:#}", counted(count as u64, "finding")))
            }
        };
        let mut written = self.try_to_say(&format!("{}{verdict}", details(summary)));
        let is_json = self.is_json;
        drop(self);
        if is_json {
            written = std::io::stdout().write_all(summary.to_json().as_bytes());
        }
        match written {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(status),
        }
    }

    pub fn show_finding(&self, finding: &Finding, cause: &Cause) {
        let known = if cause.known { " (known)" } else { "" };
        let mut text =
            format!("{RED}{}{RED:#} in {BOLD}{}{BOLD:#}{known}\n", finding.kind, finding.blame);
        let mut field = |name: &str, value: &str| _ = writeln!(text, "  {name:<9} {value}");
        finding.input().inspect(|input| field("input", input));
        field("expected", &finding.expected);
        field("actual", &finding.actual);
        if let Some(file) = &cause.file {
            field(
                "replay",
                &finding.command_of(&quoted(&program_name()), &quoted(&file.to_string_lossy())),
            );
        }
        let diff = cause.diff();
        for line in diff.lines().take(DIFF_LINES) {
            let style = match line.as_bytes().first() {
                Some(b'-') => RED,
                Some(b'+') => GREEN,
                _ => Style::new(),
            };
            _ = writeln!(text, "  {style}{line}{style:#}");
        }
        if diff.lines().count() > DIFF_LINES {
            text += "  ...\n";
        }
        self.say(&text);
    }
}

impl Listener for Terminal {
    fn progress(&mut self, summary: &Summary) {
        let findings = counted(summary.findings.len() as u64, "finding");
        self.progress.update(format!("{}, {findings}", counts(summary)));
    }

    fn finding(&mut self, finding: &Finding, cause: &Cause) {
        self.show_finding(finding, cause);
        if cause.file.is_none() {
            self.say(&format!("This finding could not be stored. Save it from here:\n{finding}"));
        }
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn counts(summary: &Summary) -> String {
    let Summary { programs, compared, changed, rewrites, seconds, .. } = summary;
    let rewrites =
        if *rewrites > 0 { format!(", {}", counted(*rewrites, "rewrite")) } else { String::new() };
    let rate = if *programs > 1 {
        format!(" ({:.0}/s)", *programs as f64 / seconds.max(1e-3))
    } else {
        String::new()
    };
    let programs = counted(*programs, "program");
    format!("{programs} in {seconds:.1} s{rate}: {compared} compared, {changed} changed{rewrites}")
}

fn details(summary: &Summary) -> String {
    let mut text = counts(summary) + "\n";
    let mut messages = |title: &str, counts: &BTreeMap<String, u64>| {
        let mut sorted: Vec<_> = counts.iter().collect();
        sorted.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        for (message, count) in sorted.iter().take(MESSAGES) {
            _ = writeln!(text, "{count:>8} {title}: {message}");
        }
        if sorted.len() > MESSAGES {
            _ = writeln!(
                text,
                "{:>8} {title} for other reasons",
                sorted[MESSAGES..].iter().map(|entry| entry.1).sum::<u64>()
            );
        }
    };
    messages("refused", &summary.refusals);
    messages("inconclusive", &summary.inconclusive);
    messages("skipped", &summary.skipped);
    let mut names = |title: &str, names: Vec<&str>| {
        if !names.is_empty() {
            let more = if names.len() > NAMES { ", and more; --json has all" } else { "" };
            _ = writeln!(
                text,
                "{title} ({}): {}{more}",
                names.len(),
                names[..names.len().min(NAMES)].join(", ")
            );
        }
    };
    names(
        "left out, as the tool does not accept them",
        summary.left_out.iter().map(String::as_str).collect(),
    );
    names("rewrites that never fired", summary.steps_never_fired().collect());
    names("guards that never refused", summary.guards_never_refused().collect());
    for cause in &summary.findings {
        let file =
            cause.file.as_ref().map(|file| format!(": {}", file.display())).unwrap_or_default();
        _ = writeln!(
            text,
            "{:>8} {} in {} ({} ops){file}",
            cause.count, cause.kind, cause.blame, cause.ops
        );
    }
    text
}
