//! What a tool's answer says about the tool.
//!
//! A refusal and broken output both look like an error. The output is only blamed if the tool takes
//! the input without passes, and the error is shown to be its verifier's.

use std::sync::PoisonError;

use passfuzz_engine::define::Traits;
use passfuzz_engine::ir::Ir;
use passfuzz_generate::Program;
use passfuzz_oracle::{Failure, Kind, Verdict};

use super::batch::{Answer, Batch};
use super::process::{Ending, Finished};
use super::{Outside, modules};
use crate::{Checked, Checker, Outcome, Result};

/// What verifiers say, and what kind of finding that is.
const VERIFIER_MESSAGES: [(&str, Kind); 17] = [
    ("does not dominate", Kind::Dominance),
    ("using value defined outside the region", Kind::Dominance),
    ("null operand found", Kind::InvalidIr),
    ("block with no terminator", Kind::InvalidIr),
    ("expect at least a terminator", Kind::InvalidIr),
    ("must be the last operation in the parent block", Kind::InvalidIr),
    ("op operand #N must be", Kind::InvalidIr),
    ("op result #N must be", Kind::InvalidIr),
    ("op requires the same", Kind::InvalidIr),
    ("op failed to verify that", Kind::InvalidIr),
    ("doesn't match function result type", Kind::InvalidIr),
    ("op operand type mismatch", Kind::InvalidIr),
    ("op result type mismatch at index", Kind::InvalidIr),
    ("are incompatible with return type(s) of operation", Kind::InvalidIr),
    ("but target block has", Kind::InvalidIr),
    ("op incorrect number of", Kind::InvalidIr),
    ("VerifyException", Kind::InvalidIr),
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    InputRejected,
    Refusal,
    BrokenOutput(Kind),
}

/// A message without the numbers and types that differ from program to program.
pub(super) fn normalized(message: &str) -> String {
    let mut text = String::new();
    // The apostrophe of "doesn't" opens no quote.
    for (index, piece) in message.trim().replace("n't ", "n’t ").split('\'').enumerate() {
        // Quoted op names stay; quoted types go.
        let is_type = index % 2 == 1
            && !piece.contains(' ')
            && (piece.contains('<') || !piece.contains('.'))
            && piece.len() > 1;
        text += if index > 0 { "'" } else { "" };
        for symbol in
            if is_type { "T" } else { piece }.chars().filter(|symbol| !symbol.is_control())
        {
            match symbol {
                '0'..='9' if text.ends_with('N') => {}
                '0'..='9' => text.push('N'),
                _ => text.push(symbol),
            }
        }
    }
    // Which function it is in makes no difference either.
    let mut text = text.split(" in function @").next().unwrap_or_default().replace('’', "'");
    text.truncate(text.floor_char_boundary(200));
    text
}

/// Each `<stdin>:LINE...: error: MESSAGE` as the line and the normalized message.
pub(super) fn error_lines(stderr: &str) -> impl Iterator<Item = (usize, String)> {
    stderr.lines().filter_map(|line| {
        let (place, message) = line.split_once("error: ")?;
        let number = place.split_once("<stdin>:")?.1.split(|c: char| !c.is_ascii_digit()).next()?;
        Some((number.parse().ok()?, normalized(message)))
    })
}

/// MLIR's first error, or the exception that ends a Python traceback, or the last line.
pub(super) fn error_message(finished: &Finished) -> String {
    let mut lines = finished.stderr.lines().filter(|line| !line.trim().is_empty());
    let diagnostic = lines.clone().find_map(|line| Some(line.split_once("error: ")?.1));
    let is_exception = |line: &&str| {
        line.split([':', ' '])
            .next()
            .is_some_and(|name| name.ends_with("Error") || name.ends_with("Exception"))
    };
    let message = diagnostic.or(lines.clone().rfind(is_exception)).or(lines.next_back());
    let silence = || match finished.ending {
        Ending::Exited(code) => format!("exit status {code}, with no message"),
        other => format!("{other:?}, with no message"),
    };
    message.map_or_else(silence, normalized)
}

/// How a tool died, in words that are the same for the same cause.
pub(super) fn crash_site(finished: &Finished) -> String {
    let how = match finished.signal() {
        Some(0) => "an unexpected exit".to_owned(),
        Some(signal) => format!("signal {signal}"),
        None => format!("{:?}", finished.ending),
    };
    let mut lines = finished.stderr.lines();
    let fatal = lines.clone().find_map(|line| {
        ["Assertion", "LLVM ERROR", "UNREACHABLE", "Check failed"]
            .iter()
            .find_map(|word| line.find(word))
            .map(|at| &line[at..])
    });
    let frame = lines.find_map(|line| line[line.find(" mlir::")? + 1..].split(['(', '<']).next());
    fatal.or(frame).map_or(how.clone(), |site| format!("{how} at {}", normalized(site)))
}

impl Outside {
    pub(crate) fn check_all(
        &self,
        checker: &mut Checker,
        programs: &[&Program],
    ) -> Result<Vec<Checked>> {
        let batch = Batch {
            subject: self,
            registry: &checker.toolkit.registry,
            deadline: checker.deadline,
            is_hurried: checker.is_hurried,
        };
        let modules: Vec<&Ir> = programs.iter().map(|program| &program.ir).collect();
        self.choose_syntax(batch.registry, &modules[..modules.len().min(1)])?;
        let answers = batch.answers(&modules)?;
        programs
            .iter()
            .zip(answers)
            .map(|(program, answer)| self.judge(checker, &batch, program, answer))
            .collect()
    }

    fn judge(
        &self,
        checker: &mut Checker,
        batch: &Batch,
        program: &Program,
        answer: Answer,
    ) -> Result<Checked> {
        let failed = |kind, expected: &str, message: String| {
            let failure =
                Failure { expected: expected.to_owned(), ..Failure::without_input(kind, &message) };
            Outcome::of(failure.into(), || message)
        };
        let (mut is_changed, mut behaviour) = (false, 0);
        let outcome = match answer {
            Answer::Module(new) => {
                is_changed = !modules::is_unchanged(&program.ir, &new);
                behaviour = if checker.wants_behaviour {
                    modules::difference(&program.ir, &new)
                } else {
                    0
                };
                judge_module(checker, program, &new)
            }
            Answer::Error(message) => match self.meaning_of(batch, &program.ir, &message)? {
                Meaning::InputRejected => {
                    Outcome::Refused(format!("it does not accept the input: {message}"))
                }
                Meaning::Refusal => Outcome::Refused(message),
                Meaning::BrokenOutput(kind) => failed(kind, "valid IR", message),
            },
            // That may be our parser's fault, unless the tool cannot read it either.
            Answer::Unreadable(output, error) => match self
                .bare()
                .map(|bare| bare.send(&output, &[], self.host.timeout))
                .transpose()?
            {
                Some(again) if again.is_orderly() && !again.succeeded() => {
                    failed(Kind::InvalidIr, "valid IR", error_message(&again))
                }
                _ => Outcome::Inconclusive(format!(
                    "we cannot read the tool's output: {}",
                    normalized(&error.message)
                )),
            },
            Answer::Crash(site) => failed(Kind::Crash, "an answer", site),
            Answer::Hang(how) => failed(Kind::Hang, "an answer", how.to_owned()),
        };
        Ok(Checked {
            is_changed: is_changed || outcome.fault().is_some(),
            outcome,
            rewrites: 0,
            behaviour,
        })
    }

    fn meaning_of(&self, batch: &Batch, program: &Ir, message: &str) -> Result<Meaning> {
        let known = || self.host.errors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&meaning) = known().get(message) {
            return Ok(meaning);
        }
        // Alone, a tool may say more than it does in a batch.
        let full = if let Answer::Error(full) = batch.alone(program, &[])? {
            full
        } else {
            return Ok(Meaning::Refusal);
        };
        let listed =
            VERIFIER_MESSAGES.iter().find(|(words, _)| full.contains(words)).map(|entry| entry.1);
        let is_taken = |subject: &Self, flags: &[&str]| {
            Ok::<_, crate::Error>(
                subject.send(&batch.text(program), flags, self.host.timeout)?.succeeded(),
            )
        };
        let meaning = match self.bare() {
            Some(bare) if !is_taken(&bare, &[])? => Meaning::InputRejected,
            Some(_) if listed.is_some() => Meaning::BrokenOutput(listed.unwrap_or(Kind::InvalidIr)),
            // If all is well with the verifier off, no pass has declared a failure.
            Some(_) if self.host.is_mlir_opt() && is_taken(self, &["--verify-each=false"])? => {
                Meaning::BrokenOutput(Kind::InvalidIr)
            }
            // With no way to try the input alone, only a broken use cannot be an objection to it.
            None if listed == Some(Kind::Dominance) => Meaning::BrokenOutput(Kind::Dominance),
            _ => Meaning::Refusal,
        };
        known().insert(message.to_owned(), meaning);
        Ok(meaning)
    }

    /// Makes the next answers be judged afresh, as those of a finding must be.
    pub(crate) fn forget_broken_outputs(&self) {
        self.host
            .errors
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|_, meaning| !matches!(meaning, Meaning::BrokenOutput(_)));
    }
}

fn judge_module(checker: &mut Checker, program: &Program, new: &Ir) -> Outcome {
    let verdict = checker.compare(program, new);
    let Verdict::Fails(failure) = &verdict else { return Outcome::of(verdict, String::new) };
    // Our verifier does not know what an unknown op allows of the ops in it and around it.
    let unknown = new.all_ops().find(|&op| new.has_trait(op, Traits::UNKNOWN));
    match unknown.filter(|_| failure.kind == Kind::InvalidIr) {
        Some(op) => Outcome::Inconclusive(format!("no semantics for {}", new.name(op))),
        None => {
            let blame =
                if failure.input.is_some() { String::new() } else { normalized(&failure.actual) };
            Outcome::of(verdict, || blame)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::normalized;

    #[test]
    fn a_message_is_the_same_for_any_types_and_any_function() {
        let message = "operand 0 ('i8') doesn't match ('tensor<?x2xf32>') in function @branch2";
        assert_eq!(normalized(message), "operand N ('T') doesn't match ('T')");
    }
}
