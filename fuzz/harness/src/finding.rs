//! A finding as a file: a program under a header of comments. docs/findings.md has the format.

use std::fmt;

use passfuzz_engine::ir::{Attr, Ir, Type};
use passfuzz_engine::text::parse_attr;
use passfuzz_engine::{Diagnostic, Violation, did_you_mean};
use passfuzz_generate::Program;
use passfuzz_oracle::{Input, Kind, entry_points, find_entry};

use crate::error::bail;
use crate::{Checker, Error, Fault, Result, Source, Subject, Toolkit};

const FORMAT: u32 = 1;
const TITLE: &str = "passfuzz finding, format ";

/// The options that can name a subject.
const SUBJECT_KEYS: [&str; 3] = ["pipeline", "tool", "tensorflow"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: Kind,
    pub blame: String,
    /// As [`Subject::spelling`] gives it.
    pub subject: (&'static str, String),
    pub disabled_guard: Option<String>,
    pub contract: Option<String>,
    /// The function to run; `None` if the failure needs no run.
    pub entry: Option<String>,
    pub arguments: Vec<String>,
    pub expected: String,
    pub actual: String,
    /// The functions that give meaning to the program's foreign ops.
    pub semantics: Option<String>,
    pub program: String,
}

impl Finding {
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
        let header: Vec<&str> = text.split_inclusive('\n').take_while(is_header).collect();
        let comments =
            header.iter().filter_map(|line| line.trim().strip_prefix("//")).map(str::trim);
        let Some(version) = comments.clone().find_map(|line| line.strip_prefix(TITLE)) else {
            return Ok(None);
        };
        if version.parse() != Ok(FORMAT) {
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

    /// The recorded subject if it is our own passes. A file never decides which command is run.
    pub fn own_subject(&self, toolkit: &Toolkit) -> Result<Option<Subject>> {
        (self.subject.0 == "pipeline")
            .then(|| Subject::pipeline(toolkit, &self.subject.1))
            .transpose()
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
        let subject = Some(&self.subject)
            .filter(|subject| subject.0 != "pipeline")
            .map(|(key, value)| (*key, value));
        let options = subject
            .into_iter()
            .chain(self.disabled_guard.iter().map(|guard| ("disable-guard", guard)));
        options.fold(format!("passfuzz replay {path}"), |command, (key, value)| {
            format!("{command} --{key} {}", quoted(value))
        })
    }
}

/// Each argument as a literal that [`parse_input`] reads back.
pub(crate) fn show_arguments(ir: &Ir, input: &Input) -> Vec<String> {
    let literal = |&attr: &Attr| match ir.as_float(attr) {
        Some(value) => format!("{value} : {}", value.kind().name()),
        None => ir.show_attr(attr),
    };
    input.arguments.iter().map(literal).collect()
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

/// The input that an entry's name and literals stand for. With no name it is for `@main`, or for
/// the only public function.
pub(crate) fn parse_input(
    toolkit: &Toolkit,
    ir: &Ir,
    entry: Option<&str>,
    literals: &[String],
) -> Result<Input> {
    let (name, types) = choose_entry(toolkit, ir, entry)?;
    if types.len() != literals.len() {
        let name = ir.show_attr(ir.symbol_attr(name));
        bail!(
            "{name} takes {} arguments, but got {}; give each with --arg",
            types.len(),
            literals.len()
        );
    }
    let arguments =
        types.iter().zip(literals).map(|(&ty, text)| parse_literal(toolkit, ir, ty, text.trim()));
    Ok(Input { entry: name, arguments: arguments.collect::<Result<_>>()? })
}

/// The name and the argument types of the function that `--entry` means.
pub(crate) fn choose_entry<'a>(
    toolkit: &Toolkit,
    ir: &'a Ir,
    entry: Option<&str>,
) -> Result<(Attr, &'a [Type])> {
    let written = entry.unwrap_or("main");
    let reference =
        parse_attr(&toolkit.registry, ir, written, None).ok().and_then(|attr| ir.as_symbol(attr));
    let name = reference.unwrap_or_else(|| ir.string_attr(written.trim_start_matches('@')));
    match (find_entry(ir, name), &entry_points(ir).collect::<Vec<_>>()[..]) {
        (Some((_, types)), _) => Ok((name, types)),
        (None, &[only]) if entry.is_none() => Ok(only),
        (None, _) if entry.is_none() => bail!("there is no @main; name the function with --entry"),
        (None, all) => {
            let hint = did_you_mean(written, all.iter().filter_map(|entry| ir.as_str(entry.0)));
            bail!("there is no function '{written}'{hint}")
        }
    }
}

fn parse_literal(toolkit: &Toolkit, ir: &Ir, ty: Type, text: &str) -> Result<Attr> {
    let Some(wanted) = toolkit.semantics.literal_type(ir, ty) else {
        bail!("an argument of type '{}' cannot be given", ir.show_type(ty));
    };
    let element = ir.element_type(wanted);
    // Rust reads `nan`, `inf` and `1e9`, which MLIR does not.
    let untyped = text
        .strip_suffix(&ir.show_type(element))
        .and_then(|rest| rest.trim_end().strip_suffix(':'));
    let float = element.float_kind().zip(untyped.unwrap_or(text).trim().parse().ok());
    let mut spelled = float.map_or(text.to_owned(), |(kind, value)| {
        passfuzz_engine::num::Float::from_f64(kind, value).to_string()
    });
    if ir.is_tensor(wanted) && !text.starts_with("dense") {
        spelled = format!("dense<{spelled}>");
    }
    let attr = parse_attr(&toolkit.registry, ir, &spelled, Some(wanted));
    let attr = attr.map_err(|error| Error::Usage(format!("bad argument '{text}': {error}")))?;
    let fits_shape = |found| match (ir.shape(wanted), ir.shape(found)) {
        (Some(wanted), Some(found)) => {
            wanted.len() == found.len()
                && wanted
                    .iter()
                    .zip(found)
                    .all(|(&a, &b)| a == b || a == passfuzz_engine::ir::DYNAMIC)
        }
        _ => ir.is_tensor(wanted) == ir.is_tensor(found),
    };
    // A handle that does not say what it holds takes contents of any type.
    let is_open =
        ir.element_type(ty) != element && ir.is_tensor(wanted) && ir.shape(wanted).is_none();
    if !ir
        .attr_type(attr)
        .is_some_and(|found| (is_open || ir.element_type(found) == element) && fits_shape(found))
    {
        bail!("bad argument '{text}': it is not of type '{}'", ir.show_type(wanted));
    }
    Ok(attr)
}
