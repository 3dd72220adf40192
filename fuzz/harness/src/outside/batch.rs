//! Getting a tool's answer for each of many programs from as few processes as possible.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use passfuzz_engine::ir::{Context, Ir};
use passfuzz_engine::text::{self, ParseOptions, SPLIT_MARKER};
use passfuzz_engine::{Diagnostic, Registry};

use super::process::{Ending, Finished, Patience};
use super::verdict::{crash_site, error_lines, error_message, normalized};
use super::{Outside, modules, tensorflow};
use crate::Result;

/// The attribute of a module that says which of a batch it is.
const MARKER: &str = "passfuzz.program";

/// mlir-opt 22 scans the whole of a split file again for each part, so longer ones cost more than a
/// new process does.
const MOST_PARTS: usize = 171;

/// What a tool made of one program.
pub(super) enum Answer {
    Module(Box<Ir>),
    /// Output that we cannot parse, and why.
    Unreadable(String, Diagnostic),
    Error(String),
    Crash(String),
    Hang(&'static str),
}

/// The programs of one batch share a context, and so do the answers.
pub(super) struct Batch<'a> {
    pub subject: &'a Outside,
    pub registry: &'a Registry,
    /// After this, a tool gets no more programs once there is something to report.
    pub deadline: Option<Instant>,
    /// Whether even a program alone gets only the short timeout.
    pub is_hurried: bool,
}

/// How many times the short timeout a program of this size gets.
fn size_factor(program: &Ir) -> u32 {
    1 + program.op_slots() as u32 / 300
}

impl<'a> Batch<'a> {
    pub fn new(subject: &'a Outside, registry: &'a Registry) -> Self {
        Self { subject, registry, deadline: None, is_hurried: false }
    }

    /// An answer for each program, or for the first so many if the deadline passes.
    pub fn answers(&self, programs: &[&Ir]) -> Result<Vec<Answer>> {
        let credit = &self.subject.host.merge_credit;
        if programs.len() > 1 && credit.load(Ordering::Relaxed) > 0 {
            // One error spoils a merged batch, so merging only pays for a tool that seldom has any.
            let merged = self.merged(programs)?;
            credit.fetch_add(if merged.is_some() { 1 } else { -2 }, Ordering::Relaxed);
            if let Some(modules) = merged {
                return Ok(modules.into_iter().map(|ir| Answer::Module(Box::new(ir))).collect());
            }
        }
        if let ([only], false) = (programs, self.is_hurried) {
            return Ok(vec![self.alone(only, &[])?]);
        }
        let mut answers = Vec::with_capacity(programs.len());
        self.isolate(programs, &mut answers)?;
        Ok(answers)
    }

    /// Appends an answer for each program, or for the first so many if the deadline passes. A tool that breaks on one has usually written the answers
    /// before it, all but a few that were still in its buffer; if it has not, the batch is halved.
    fn isolate(&self, mut programs: &[&Ir], answers: &mut Vec<Answer>) -> Result<()> {
        const BUFFERED: usize = 4;
        let is_culprit = |answer: &Answer| matches!(answer, Answer::Crash(_) | Answer::Hang(_));
        let (can_split, mut suspects) = (self.subject.host.split_flags.is_some(), 0);
        let mut has_tried_first = false;
        while let [next, rest @ ..] = programs {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
            if is_late && (suspects == 0 && !answers.is_empty() || answers.iter().any(is_culprit)) {
                break;
            } else if rest.is_empty() || suspects > 0 || !can_split {
                answers.push(self.hurried(next)?);
                suspects = if !matches!(answers.last(), Some(Answer::Module(_))) {
                    0
                } else {
                    suspects.max(1) - 1
                };
                has_tried_first &= !answers.last().is_some_and(is_culprit);
                programs = rest;
                continue;
            }
            let sent = &programs[..programs.len().min(MOST_PARTS)];
            let split = self.split(sent)?;
            // With no output at all, the first few are the likeliest, but they are tried only once.
            if split.is_empty()
                && self.subject.host.is_mlir_opt()
                && !std::mem::replace(&mut has_tried_first, true)
            {
                suspects = BUFFERED;
                continue;
            }
            has_tried_first &= split.is_empty();
            let (done, rest) =
                programs.split_at(if split.is_empty() { sent.len() / 2 } else { split.len() });
            if split.is_empty() {
                let wanted = answers.len() + done.len();
                self.isolate(done, answers)?;
                if answers.len() < wanted {
                    break;
                }
            } else if split.len() < sent.len() {
                suspects = BUFFERED;
            }
            for (program, answer) in done.iter().zip(split) {
                answers.push(answer.map_or_else(|| self.hurried(program), Ok)?);
            }
            programs = rest;
        }
        Ok(())
    }

    pub fn text(&self, ir: &Ir) -> String {
        match self.subject.host.tensorflow {
            Some(_) => tensorflow::versioned(ir).print(self.subject.syntax()),
            None => ir.print(self.subject.syntax()),
        }
    }

    pub fn parse(&self, context: &Context, output: &str) -> std::result::Result<Ir, Diagnostic> {
        let options = ParseOptions { context: Some(context.clone()), ..ParseOptions::default() };
        text::parse_with(self.registry, output, 0..output.len(), &options)
    }

    pub fn alone(&self, program: &Ir, flags: &[&str]) -> Result<Answer> {
        self.alone_within(program, flags, self.subject.host.timeout)
    }

    fn hurried(&self, program: &Ir) -> Result<Answer> {
        self.alone_within(program, &[], self.subject.host.short_timeout() * size_factor(program))
    }

    fn alone_within(&self, program: &Ir, flags: &[&str], limit: Duration) -> Result<Answer> {
        let finished = self.subject.send(&self.text(program), flags, limit)?;
        Ok(match finished.ending {
            Ending::Exited(0) => match self.parse(program, &finished.stdout) {
                Ok(ir) => Answer::Module(Box::new(ir)),
                Err(error) => Answer::Unreadable(finished.stdout, error),
            },
            Ending::TimedOut => Answer::Hang("no answer in time"),
            Ending::TooMuchOutput => Answer::Hang("endless output"),
            _ if finished.is_orderly() => Answer::Error(error_message(&finished)),
            _ => Answer::Crash(crash_site(&finished)),
        })
    }

    /// A merged batch, which has no `flags`, shows no progress, so it gets less time in all.
    fn send_batch(&self, text: &str, programs: &[&Ir], flags: &[&str]) -> Result<Finished> {
        let pause = self.subject.host.short_timeout()
            * programs.iter().map(|ir| size_factor(ir)).max().unwrap_or(1);
        let total =
            pause.mul_f64(1.0 + programs.len() as f64 / if flags.is_empty() { 40.0 } else { 4.0 });
        let is_streaming = !flags.is_empty() && self.subject.host.is_mlir_opt();
        self.subject.send(
            text,
            flags,
            Patience { total, first: if is_streaming { 2 * pause } else { total }, pause },
        )
    }

    /// The outputs for programs that were sent as one module, if all went well.
    pub fn merged(&self, programs: &[&Ir]) -> Result<Option<Vec<Ir>>> {
        let Some(text) = modules::merge(programs, self.subject.syntax()) else { return Ok(None) };
        let finished = self.send_batch(&text, programs, &[])?;
        let parsed =
            finished.succeeded().then(|| self.parse(programs[0], &finished.stdout).ok()).flatten();
        Ok(parsed.and_then(|merged| modules::unmerge(&merged, programs.len())))
    }

    /// The answers for programs that were sent as parts of one file, with `None` for those that must
    /// be sent again alone. There are fewer if the tool broke on the way.
    fn split(&self, programs: &[&Ir]) -> Result<Vec<Option<Answer>>> {
        let Some(flags) = self.subject.host.split_flags else { return Ok(Vec::new()) };
        let (mut text, mut first_lines, mut line) = (String::new(), Vec::new(), 1);
        for (index, &program) in programs.iter().enumerate() {
            let mut marked = program.clone();
            marked.set_attr(marked.root(), MARKER, Some(marked.i64_attr(index as i64)));
            let part = if index == 0 {
                self.text(&marked)
            } else {
                format!("{SPLIT_MARKER}\n{}", self.text(&marked))
            };
            first_lines.push(line);
            line += part.bytes().filter(|&byte| byte == b'\n').count();
            text += &part;
        }
        let finished = self.send_batch(&text, programs, flags)?;
        let mut parts = text::split(&finished.stdout);
        if !finished.is_orderly() || parts.len() != programs.len() {
            // The last part is cut short.
            parts.truncate((parts.len() - 1).min(programs.len() - 1));
        }
        let mut errors = vec![None; programs.len()];
        for (line, message) in error_lines(&finished.stderr) {
            errors[first_lines.partition_point(|&first| first <= line).saturating_sub(1)]
                .get_or_insert(message);
        }
        let answer = |(index, (part, error)): (usize, (std::ops::Range<usize>, Option<String>))| {
            let output = &finished.stdout[part];
            let parsed = self.parse(programs[index], output).ok();
            // xdsl-opt prints an error in the place of the module.
            let printed = output
                .lines()
                .rfind(|line| !line.trim().is_empty())
                .filter(|_| parsed.is_none() && !output.contains("\"builtin.module\""));
            let error = error.or(printed.map(normalized));
            let is_marked = |ir: &Ir| {
                ir.attr(ir.root(), MARKER).and_then(|marker| ir.as_i64(marker))
                    == Some(index as i64)
            };
            let module = parsed.filter(is_marked).map(|mut ir| {
                ir.set_attr(ir.root(), MARKER, None);
                Answer::Module(Box::new(ir))
            });
            module.or(error.map(Answer::Error))
        };
        Ok(parts.into_iter().zip(errors).enumerate().map(answer).collect())
    }
}
