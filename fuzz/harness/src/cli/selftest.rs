//! `passfuzz selftest`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use passfuzz_engine::rewrite::{Site, SiteKind};

use super::Status;
use super::arguments::all_cores;
use super::terminal::Terminal;
use crate::error::bail;
use crate::selftest::{Trial, try_guard};
use crate::{Result, Toolkit, interrupt, panics, store};

/// Switch each guard off in turn, and report how soon the fuzzer notices
#[derive(clap::Args)]
#[command(after_help = "Example:\n  passfuzz selftest licm. cse. --out corpus/guards")]
pub(super) struct Selftest {
    /// Only the guards whose names start with one of these
    prefixes: Vec<String>,
    /// How long each guard gets, on one core
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = humantime::parse_duration)]
    time_per_guard: Duration,
    /// Exit 1 if fewer than this percentage are caught
    #[arg(long, value_name = "PERCENT", default_value_t = 95)]
    require: usize,
    /// How many guards to try at once
    #[arg(long, short, value_name = "N", default_value_t = all_cores(), value_parser = clap::value_parser!(u32).range(1..=1024))]
    jobs: u32,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A folder to add each guard's reduced reproducer to
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

fn describe(trial: &Trial) -> String {
    let result = match (trial.kind, trial.ops) {
        (Some(kind), Some(ops)) => format!("caught as {kind}, {ops} ops"),
        _ => format!("MISSED in {} programs, with {} refusals", trial.programs, trial.refusals),
    };
    let panics =
        if trial.panics > 0 { format!(", {} panics", trial.panics) } else { String::new() };
    format!("{:<52} {:>6.2} s  {result}{panics}", trial.name, trial.seconds)
}

fn median<T: Copy + PartialOrd + Default>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    values.get(values.len() / 2).copied().unwrap_or_default()
}

impl Selftest {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        interrupt::listen();
        self.out.as_deref().map(store::prepare).transpose()?;
        let mut guards = Site::all(SiteKind::Guard);
        guards.retain(|guard| {
            self.prefixes.is_empty()
                || self.prefixes.iter().any(|prefix| guard.name.starts_with(prefix))
        });
        if guards.is_empty() {
            bail!("no guard's name starts with {}", self.prefixes.join(" or "));
        }
        let (terminal, pending) = (Terminal::new(self.json), Mutex::new(guards.into_iter()));
        let work = || -> Result<Vec<Trial>> {
            let next = || pending.lock().ok()?.next().filter(|_| !interrupt::is_requested());
            let trials = std::iter::from_fn(next).map(|guard| {
                try_guard(toolkit, guard, self.time_per_guard, self.seed, self.out.as_deref())
            });
            trials.map(|trial| trial.inspect(|trial| terminal.say(&describe(trial)))).collect()
        };
        let parts: Vec<Vec<Trial>> = std::thread::scope(|scope| {
            let workers: Vec<_> =
                (0..self.jobs).map(|_| panics::spawn(scope, work)).collect::<Result<_>>()?;
            workers.into_iter().map(panics::join).collect::<Result<_>>()
        })?;
        if interrupt::is_requested() {
            return Err(crate::Error::Interrupted);
        }
        let mut trials: Vec<Trial> = parts.into_iter().flatten().collect();
        trials.sort_by_key(|trial| trial.name);
        let caught = trials.iter().filter(|trial| trial.caught).count();
        let sizes = || trials.iter().filter_map(|trial| trial.ops);
        terminal.say(&format!(
            "caught {caught} of {} guards, with a median of {:.3} s; {} more only panicked\nreproducers have a median of {} ops, and at most {}",
            trials.len(),
            median(trials.iter().map(|trial| trial.seconds)),
            trials.iter().filter(|trial| !trial.caught && trial.panics > 0).count(),
            median(sizes()),
            sizes().max().unwrap_or(0),
        ));
        if self.json {
            writeln!(std::io::stdout(), "{:#}", serde_json::json!({ "guards": trials }))?;
        }
        Ok(if caught * 100 >= self.require * trials.len() {
            Status::Clean
        } else {
            Status::Finding
        })
    }
}
