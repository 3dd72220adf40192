//! A finding as a file: a program under a header of comments. docs/findings.md has the format.

use std::fmt;

use passfuzz_engine::ir::Ir;
use passfuzz_engine::{Diagnostic, Violation};
use passfuzz_generate::Program;
use passfuzz_oracle::Kind;

use crate::error::bail;
use crate::input::{parse_input, show_arguments};
use crate::{Checker, Error, Fault, Result, Source, Subject, Toolkit};

const FORMAT: u32 = 1;
const TITLE: &str = "passfuzz finding, format ";

/// The options that can name a subject.
const SUBJECT_KEYS: [&str; 3] = ["pipeline", "tool", "tensorflow"];

/// A failing program with all that it takes to run it again. Its `Display` is the text of its file.
///
/// ```
/// use passfuzz::{Finding, Source};
///
/// let text = "// passfuzz finding, format 1\n// kind: crash\n// pipeline: cse\nmodule {}";
/// let finding = Finding::parse(&Source::new("a.mlir", text))?.unwrap();
/// assert_eq!((finding.subject.1.as_str(), finding.program.as_str()), ("cse", "module {}"));
/// # Ok::<(), passfuzz::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// How it fails.
    pub kind: Kind,
    /// The guilty rewrite, or as much of it as is known.
    pub blame: String,
    /// As [`Subject::spelling`] gives it.
    pub subject: (&'static str, String),
    /// The guard that was off.
    pub disabled_guard: Option<String>,
    /// What the subject was held to, if not to exact refinement.
    pub contract: Option<String>,
    /// The function to run; `None` if the failure needs no run.
    pub entry: Option<String>,
    /// A literal for each of its arguments.
    pub arguments: Vec<String>,
    /// What the old program gives, for people.
    pub expected: String,
    /// What the new one gives.
    pub actual: String,
    /// The functions that give meaning to the program's foreign ops.
    pub semantics: Option<String>,
    /// The module, as text.
    pub program: String,
}

impl Finding {
    /// The finding for a fault that `checker` has seen in `ir`.
    pub fn new(subject: (&'static str, String), checker: &Checker, ir: &Ir, fault: &Fault) -> Self {
        let options = &checker.options;
        let input = fault.failure.input.as_ref();
        Self {
            kind: fault.failure.kind,
            blame: fault.blame.clone(),
            subject,
            disabled_guard: options.disabled_guard.map(|guard| guard.name.to_owned()),
            contract: options.contract.map(|contract| contract.name.to_owned()),
            entry: input.map(|input| ir.show_attr(ir.symbol_attr(input.entry))),
            arguments: input.map(|input| show_arguments(ir, input)).unwrap_or_default(),
            expected: fault.failure.expected.clone(),
            actual: fault.failure.actual.clone(),
            semantics: checker.toolkit.foreign_semantics.clone(),
            program: ir.to_string(),
        }
    }

    /// Reads a file's header; `None` if it has none, as an ordinary MLIR file does not.
    pub fn parse(source: &Source) -> Result<Option<Self>> {
        let text = source.text.trim_start_matches('\u{feff}');
        let is_header = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with("//");
        let header: Vec<&str> = text.split_inclusive(['\n', '\r']).take_while(is_header).collect();
        let comments =
            header.iter().filter_map(|line| line.trim().strip_prefix("//")).map(str::trim);
        let Some(version) = comments.clone().find_map(|line| line.strip_prefix(TITLE)) else {
            return Ok(None);
        };
        if version.parse::<u32>().is_err() {
            bail!("{}: '{version}' is no number of a finding format", source.name);
        } else if version.parse() != Ok(FORMAT) {
            bail!(
                "{} has finding format {version}, and this passfuzz reads format {FORMAT}; upgrade it",
                source.name
            );
        }
        let all = |key: &'static str| {
            comments.clone().filter_map(move |line| {
                Some(line.strip_prefix(key)?.strip_prefix(':')?.trim().to_owned())
            })
        };
        let lacks = |what: &str| {
            let message = format!("the header of this finding lacks {what}").into();
            source.error(&Diagnostic { violation: Violation::Syntax, offset: Some(0), message })
        };
        let kind = all("kind")
            .next()
            .and_then(|name| Kind::ALL.into_iter().find(|kind| kind.name() == name));
        let subject = SUBJECT_KEYS.into_iter().find_map(|key| Some((key, all(key).next()?)));
        Ok(Some(Self {
            kind: kind.ok_or_else(|| lacks("a known 'kind:'"))?,
            blame: all("blame").next().unwrap_or_default(),
            subject: subject.ok_or_else(|| lacks("a 'pipeline:', 'tool:' or 'tensorflow:'"))?,
            disabled_guard: all("disabled-guard").next(),
            contract: all("contract").next(),
            entry: all("entry").next(),
            arguments: all("argument").collect(),
            expected: all("expected").next().unwrap_or_default(),
            actual: all("actual").next().unwrap_or_default(),
            semantics: all("semantics").reduce(|text, line| text + "\n" + &line),
            program: text[header.iter().map(|line| line.len()).sum()..].to_owned(),
        }))
    }

    pub(crate) fn is_of_own_passes(&self) -> bool {
        self.subject.0 == "pipeline"
    }

    /// The recorded subject if it is our own passes. A file never decides which command is run.
    pub fn own_subject(&self, toolkit: &Toolkit) -> Result<Option<Subject>> {
        self.is_of_own_passes().then(|| Subject::pipeline(toolkit, &self.subject.1)).transpose()
    }

    /// The program of the file that this was parsed from, with the recorded input or else a few.
    pub fn load(&self, toolkit: &Toolkit, source: &Source) -> Result<Program> {
        let ir = source.load(&toolkit.registry, None)?;
        let inputs = match &self.entry {
            Some(entry) => vec![
                parse_input(toolkit, &ir, Some(entry), &self.arguments)
                    .map_err(|error| Error::Usage(format!("{}: {error}", source.name)))?,
            ],
            None => toolkit.inputs_for(&[&ir], 16),
        };
        Ok(Program { ir, inputs })
    }

    /// `@main(1 : i32, 2 : i32)`, if the failure needs a run.
    pub fn input(&self) -> Option<String> {
        self.entry.as_ref().map(|entry| format!("{entry}({})", self.arguments.join(", ")))
    }

    /// The command that shows it again, for a shell. `path` is put in as it is.
    pub fn command(&self, path: &str) -> String {
        self.command_of("passfuzz", path)
    }

    pub(crate) fn command_of(&self, program: &str, path: &str) -> String {
        let subject = (!self.is_of_own_passes()).then_some((self.subject.0, &self.subject.1));
        let options = subject
            .into_iter()
            .chain(self.disabled_guard.iter().map(|guard| ("disable-guard", guard)));
        options.fold(format!("{program} replay {path}"), |command, (key, value)| {
            format!("{command} --{key} {}", quoted(value))
        })
    }
}

/// `word` as a shell reads it back.
pub(crate) fn quoted(word: &str) -> String {
    // shlex also quotes `=` and `,`, which would make most flags hard to read.
    let is_plain = word.starts_with('-')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.=,".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Text from a tool or a program must neither end the comment nor become a command for lit.
        let one_line = |text: &str| text.replace(['\n', '\r'], " ");
        let mut field = |key: &str, value: &str| {
            writeln!(f, "// {key}{}", one_line(value).replace("RUN:", "RUN :"))
        };
        field(TITLE, &FORMAT.to_string())?;
        field("kind: ", self.kind.name())?;
        field("blame: ", &self.blame)?;
        field(&format!("{}: ", self.subject.0), &self.subject.1)?;
        self.disabled_guard.iter().try_for_each(|guard| field("disabled-guard: ", guard))?;
        self.contract.iter().try_for_each(|contract| field("contract: ", contract))?;
        self.entry.iter().try_for_each(|entry| field("entry: ", entry))?;
        self.arguments.iter().try_for_each(|argument| field("argument: ", argument))?;
        field("expected: ", &self.expected)?;
        field("actual: ", &self.actual)?;
        self.semantics
            .iter()
            .flat_map(|text| text.lines())
            .try_for_each(|line| field("semantics: ", line))?;
        let command = one_line(&self.command("\0")).replace('%', "%%").replace('\0', "%s");
        write!(f, "// RUN: {command}\n{}", self.program)
    }
}
