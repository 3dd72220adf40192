//! `passfuzz fuzz`.

use std::path::PathBuf;
use std::time::Duration;

use super::Status;
use super::arguments::{OracleArgs, ProgramArgs, SubjectArgs, VerdictArgs, all_cores};
use super::terminal::{Terminal, note};
use crate::{Campaign, CheckOptions, Error, Granularity, Result, Shard, Toolkit, interrupt};

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Try a subject on many generated programs [default subject: all built-in passes]
#[derive(clap::Args)]
#[command(after_help = "Examples:
  passfuzz fuzz --pipeline canonicalize,cse --time 5m
  passfuzz fuzz --tool 'mlir-opt --sccp' --runs 100000 --shard 2/8
  passfuzz fuzz --disable-guard licm.may-trap")]
pub(super) struct Fuzz {
    /// How long to run, such as 90s or 2h [default: 30s, unless --runs is given]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// How many programs to try, all shards together
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// How many threads to use
    #[arg(long, short, value_name = "N", default_value_t = all_cores(), value_parser = clap::value_parser!(u32).range(1..=1024))]
    jobs: u32,
    /// Take only part I of N of the programs
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// When to check the built-in passes
    #[arg(long, value_enum, default_value_t)]
    check: Granularity,
    /// The folder to add findings and the summary to
    #[arg(long, value_name = "DIR", default_value = "passfuzz-out")]
    out: PathBuf,
    /// A folder of .mlir tests to check and then mutate, in place of generated programs
    #[arg(long, value_name = "DIR")]
    seeds: Option<PathBuf>,
    #[command(flatten)]
    verdict: VerdictArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    programs: ProgramArgs,
    #[command(flatten)]
    oracle: OracleArgs,
}

impl Fuzz {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        interrupt::listen();
        let campaign = Campaign {
            time: self.time.or(self.runs.is_none().then_some(DEFAULT_TIME)),
            runs: self.runs,
            jobs: self.jobs as usize,
            shard: self.shard,
            options: CheckOptions { granularity: self.check, ..self.oracle.options(toolkit)? },
            out: Some(self.out),
            seeds: self.seeds,
            known: self.verdict.known()?,
            ..self.programs.campaign(toolkit, self.subject.subject(toolkit)?)?
        };
        let mut terminal = Terminal::new(self.verdict.json);
        let summary = campaign.run(&mut terminal)?;
        let guard = campaign.options.disabled_guard.map(|guard| guard.name);
        if let Some(guard) = guard.filter(|&guard| !summary.guards.contains_key(guard)) {
            note(format_args!("warning: no pass of the subject has the guard {guard}"));
        }
        match terminal.conclude(&summary, summary.proves_nothing())? {
            Status::Clean | Status::Inconclusive if !summary.complete => Err(Error::Interrupted),
            status => Ok(status),
        }
    }
}
