//! A campaign: many programs on several threads, with failures reduced and grouped by cause.
//!
//! Workers take chunks of consecutive programs. The calling thread looks at their failures in the
//! order of the programs, so the number of workers does not change which program stands for a cause.

mod plan;
mod seeds;
mod summary;
mod suspects;
mod triage;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use passfuzz_engine::ir::Context;
use passfuzz_engine::rewrite::Coverage;
use passfuzz_generate::{Profile, Workspace};

pub(crate) use plan::{Plan, random_stage};
pub(crate) use summary::tally;
pub use summary::{Cause, Shard, SiteCount, Summary};
pub(crate) use triage::describe;

use crate::reduce::Case;
use crate::{
    CheckOptions, Checked, Checker, Error, Finding, Result, Subject, Toolkit, interrupt, panics,
    store,
};

/// How many programs of our own passes a worker takes at a time.
const CHUNK: u64 = 32;

/// What to fuzz, and for how long. Start from [`Campaign::new`] and override fields.
#[derive(Clone)]
pub struct Campaign<'a> {
    pub toolkit: &'a Toolkit,
    /// `None` for all of the toolkit's passes, alone and in random pipelines.
    pub subject: Option<Subject>,
    /// `None` for the profiles that suit the subject.
    pub profile: Option<&'static Profile>,
    /// A folder of tests to check and mutate, in place of generated programs.
    pub seeds: Option<PathBuf>,
    pub known: crate::KnownCauses,
    pub seed: u64,
    /// The typical size of a program.
    pub ops: usize,
    pub time: Option<Duration>,
    /// The number of programs of all shards together.
    pub runs: Option<u64>,
    pub jobs: usize,
    pub shard: Shard,
    pub options: CheckOptions,
    /// The folder for findings and the summary.
    pub out: Option<PathBuf>,
}

/// Hears what a campaign is doing. `()` listens to nothing.
pub trait Listener {
    /// Called a few times a second, with the counts so far.
    fn progress(&mut self, _summary: &Summary) {}

    /// Called for each new cause, once its file is on disk or could not be written.
    fn finding(&mut self, _finding: &Finding, _cause: &Cause) {}
}

impl Listener for () {}

/// A worker's results for one chunk.
struct Chunk {
    number: u64,
    checked: Vec<Checked>,
    /// The programs that failed, each with its number.
    failures: Vec<(u64, Case)>,
}

/// What the workers share.
struct Work<'a> {
    plan: Plan<'a>,
    next_chunk: AtomicU64,
    deadline: Option<Instant>,
    is_cancelled: AtomicBool,
}

impl<'a> Campaign<'a> {
    pub const DEFAULT_OPS: usize = 40;

    /// One thread, seed 0, no files, and no limit yet: set `time` or `runs`.
    pub fn new(toolkit: &'a Toolkit, subject: Option<Subject>) -> Self {
        Self {
            toolkit,
            subject,
            profile: None,
            seeds: None,
            known: Default::default(),
            seed: 0,
            ops: Self::DEFAULT_OPS,
            time: None,
            runs: None,
            jobs: 1,
            shard: Shard::WHOLE,
            options: CheckOptions::default(),
            out: None,
        }
    }

    /// Runs to a limit or to Ctrl-C, going on after each finding.
    pub fn run(&self, listener: &mut dyn Listener) -> Result<Summary> {
        self.out.as_deref().map(store::prepare).transpose()?;
        let (plan, start) = (Plan::new(self)?, Instant::now());
        let work = Work {
            plan,
            next_chunk: AtomicU64::new(0),
            deadline: self.time.and_then(|time| start.checked_add(time)),
            is_cancelled: AtomicBool::new(false),
        };
        let mut triage = triage::Triage::new(self, &work.plan, start);
        // If this run is killed, the file says that it began and did not finish.
        triage.store_summary()?;
        let coverage = std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(2 * self.jobs);
            let spawn =
                |sender: mpsc::SyncSender<_>| panics::spawn(scope, || self.work(&work, sender));
            let workers: Result<Vec<_>> =
                std::iter::repeat_n(sender, self.jobs.max(1)).map(spawn).collect();
            let collected = workers
                .and_then(|workers| collect(receiver, &mut triage, listener).map(|()| workers));
            work.is_cancelled.store(true, Ordering::Relaxed);
            let mut coverage = Coverage::default();
            collected?.into_iter().for_each(|worker| coverage.merge(&panics::join(worker)));
            Ok::<_, Error>(coverage)
        })?;
        triage.finish(&coverage)
    }

    fn work(&self, work: &Work, sender: mpsc::SyncSender<Result<Chunk>>) -> Coverage {
        let (mut checker, mut workspace) =
            (Checker::new(self.toolkit, self.options), Workspace::default());
        (checker.deadline, checker.is_hurried) = (work.deadline, true);
        checker.wants_behaviour = self.seeds.is_some();
        let is_over = || {
            let is_late = work.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            is_late || work.is_cancelled.load(Ordering::Relaxed) || interrupt::is_requested()
        };
        let batch_size = self.subject.as_ref().map_or(1, Subject::batch_size);
        // The failures of a chunk go to a tool together, so they must share the context of one batch.
        let chunk_size = if self.subject.as_ref().and_then(Subject::as_outside).is_some() {
            batch_size as u64
        } else {
            CHUNK
        };
        while !is_over() {
            let number = work.next_chunk.fetch_add(1, Ordering::Relaxed);
            let indices = (number * chunk_size..(number + 1) * chunk_size)
                .map(|position| self.shard.index_at(position));
            let indices: Vec<u64> =
                indices.filter(|&index| self.runs.is_none_or(|runs| index < runs)).collect();
            let mut chunk =
                Chunk { number, checked: Vec::with_capacity(indices.len()), failures: Vec::new() };
            let checked =
                indices.chunks(batch_size).take_while(|_| !is_over()).try_for_each(|batch| {
                    let context = Context::default();
                    let cases: Vec<_> = batch
                        .iter()
                        .map(|&index| work.plan.case(index, &mut workspace, context.clone()))
                        .collect();
                    let programs: Vec<_> = cases.iter().map(|case| &case.0).collect();
                    let results = checker.check_all(&cases[0].1, &programs)?;
                    for ((&index, (program, subject)), checked) in
                        batch.iter().zip(cases).zip(results)
                    {
                        work.plan.seeds.iter().for_each(|seeds| seeds.learn(&program, &checked));
                        if let Some(fault) = checked.outcome.fault() {
                            chunk.failures.push((
                                index,
                                Case {
                                    program,
                                    subject: subject.into_owned(),
                                    fault: fault.clone(),
                                },
                            ));
                        }
                        chunk.checked.push(checked);
                    }
                    Ok(())
                });
            let message = match checked {
                Ok(()) | Err(Error::Interrupted) => Ok(chunk),
                Err(error) => Err(error),
            };
            if sender.send(message).is_err() || indices.is_empty() {
                break;
            }
        }
        checker.coverage
    }
}

/// Takes chunks until all workers are done.
fn collect(
    receiver: mpsc::Receiver<Result<Chunk>>,
    triage: &mut triage::Triage,
    listener: &mut dyn Listener,
) -> Result<()> {
    const TICK: Duration = Duration::from_millis(200);
    let (mut waiting, mut next, mut last_tick) = (BTreeMap::new(), 0, Instant::now());
    loop {
        match receiver.recv_timeout(TICK) {
            Ok(chunk) => {
                let chunk = chunk?;
                chunk.checked.iter().for_each(|checked| triage.summary.count(checked));
                waiting.insert(chunk.number, chunk.failures);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        while let Some(failures) = waiting.remove(&next) {
            triage.add(failures, listener)?;
            next += 1;
        }
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            listener.progress(triage.current());
        }
    }
}
