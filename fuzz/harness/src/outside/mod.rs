//! Compilers that are not ours: any program from MLIR to MLIR, and TensorFlow's passes.

mod batch;
mod blame;
mod command;
mod modules;
mod probe;
pub(crate) mod process;
mod tensorflow;
mod verdict;

use std::path::Path;
use std::sync::atomic::{AtomicI64, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use passfuzz_engine::text::PrintOptions;
use rustc_hash::FxHashMap;

pub(crate) use blame::Signature;
use command::Command;
use process::{Finished, Patience};

use crate::{Error, Result};

/// An outside compiler with a list of passes.
#[derive(Clone)]
pub struct Outside {
    command: Command,
    host: Arc<Host>,
    /// A syntax that is being tried, in place of the one that was settled on.
    syntax: Option<PrintOptions>,
}

/// What all variations of a subject share: how to reach it, and what probing has shown.
#[derive(Default)]
struct Host {
    tensorflow: Option<tensorflow::Workers>,
    /// How long it may take for one program.
    timeout: Duration,
    /// How long it took for a trivial one; `None` if it hung or died on that.
    startup: Option<Duration>,
    /// How often it seemed to hang but did not. Each time doubles the short timeout.
    false_hangs: AtomicU32,
    /// The flags of ours that it accepts on every run.
    flags: &'static [&'static str],
    /// The flags that make it take many modules at once.
    split_flags: Option<&'static [&'static str]>,
    /// Whether it also runs with its passes taken away.
    runs_bare: bool,
    syntax: OnceLock<PrintOptions>,
    /// Above zero while merging programs into one module is known to be right and to pay.
    merge_credit: AtomicI64,
    /// What each error message has turned out to mean.
    errors: Mutex<FxHashMap<String, verdict::Meaning>>,
}

impl Outside {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// A command that reads MLIR on stdin and writes it to stdout. It is split into words as a shell
    /// would, but no shell runs it. This starts it a few times to see what it can do.
    pub fn tool(command: &str, timeout: Duration) -> Result<Self> {
        Self::probed(Command::of_tool(command)?, Host { timeout, ..Host::default() })
    }

    /// A pipeline of TensorFlow's passes, run by this Python interpreter.
    pub fn tensorflow(pipeline: &str, python: &Path, timeout: Duration) -> Result<Self> {
        let tensorflow = Some(tensorflow::Workers::start(python)?);
        Self::probed(
            Command::of_pipeline(pipeline),
            Host { tensorflow, timeout, ..Host::default() },
        )
    }

    pub(crate) fn spelling(&self) -> (&'static str, String) {
        match self.host.tensorflow {
            Some(_) => ("tensorflow", self.command.words().concat()),
            None => (
                "tool",
                self.command
                    .words()
                    .iter()
                    .map(|word| crate::finding::quoted(word))
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
        }
    }

    pub(crate) fn pass_names(&self) -> Vec<&str> {
        self.command.pass_names()
    }

    pub(crate) fn with_passes(&self, keep: impl Fn(usize) -> bool) -> Self {
        Self { command: self.command.with_passes(keep), ..self.clone() }
    }

    fn syntax(&self) -> PrintOptions {
        self.syntax.or(self.host.syntax.get().copied()).unwrap_or_default()
    }

    pub(crate) fn batch_size(&self) -> usize {
        match (self.host.split_flags, self.host.startup) {
            (Some(_), _) if self.host.is_mlir_opt() => 512,
            (Some(_), _) => 64,
            (None, Some(_)) if self.host.tensorflow.is_none() => 32,
            _ => 1,
        }
    }

    /// Whether it takes seconds to come back after it has died.
    pub(crate) fn restarts_slowly(&self) -> bool {
        self.host.tensorflow.is_some()
    }

    /// What the tool prints for `text` with no passes, which is generic form where it has a flag for it.
    pub(crate) fn to_generic(&self, text: &str) -> Result<Option<String>> {
        let finished =
            self.bare().map(|bare| bare.send(text, &[], self.host.timeout)).transpose()?;
        Ok(finished.filter(Finished::succeeded).map(|finished| finished.stdout))
    }

    pub(crate) fn note_false_hang(&self) {
        self.host.false_hangs.fetch_add(1, Ordering::Relaxed);
    }

    /// The subject without its passes, if that runs.
    fn bare(&self) -> Option<Self> {
        self.host.runs_bare.then(|| self.with_passes(|_| false))
    }

    fn send(&self, text: &str, flags: &[&str], limit: impl Into<Patience>) -> Result<Finished> {
        self.host.send(&self.command, text, flags, limit)
    }
}

impl Host {
    /// Far longer than a small program should take, but not so long that a tool which often hangs
    /// eats the campaign. Running past it is only a suspicion, which the full timeout has to confirm.
    fn short_timeout(&self) -> Duration {
        let short = self.startup.filter(|_| self.tensorflow.is_none()).map(|startup| {
            (Duration::from_millis(60) + 3 * startup)
                * (1 << self.false_hangs.load(Ordering::Relaxed).min(10))
        });
        short.unwrap_or(self.timeout).min(self.timeout)
    }

    fn send(
        &self,
        command: &Command,
        text: &str,
        flags: &[&str],
        limit: impl Into<Patience>,
    ) -> Result<Finished> {
        if crate::interrupt::is_requested() {
            return Err(Error::Interrupted);
        }
        let mut words = command.words();
        if let Some(workers) = &self.tensorflow {
            return workers.run(&words.concat(), text, limit.into().total);
        }
        words.extend(self.flags.iter().chain(flags).map(|&flag| flag.to_owned()));
        process::run(&words, text.as_bytes(), limit.into())
    }
}
