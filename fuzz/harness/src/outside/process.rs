//! Child processes that cannot outlast their turn or flood us.

use std::io::{Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::{Error, Result, interrupt};

/// A tool may write this much, and this many times what it was given.
const OUTPUT_ALLOWANCE: usize = 32 << 20;
const OUTPUT_FACTOR: usize = 32;

/// How long a child may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patience {
    pub total: Duration,
    /// How long it may take to begin writing to stdout, and how long it may be silent after that.
    pub first: Duration,
    pub pause: Duration,
}

impl From<Duration> for Patience {
    fn from(total: Duration) -> Self {
        Self { total, first: total, pause: total }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    Signal(i32),
    TimedOut,
    TooMuchOutput,
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Whether it ended by its own choice. A shell around a tool passes a signal on as 128 and more.
    pub fn is_orderly(&self) -> bool {
        matches!(self.ending, Ending::Exited(_)) && self.signal().is_none()
    }

    /// The signal that ended it or the program that it wraps. A shell passes one on as 128 plus its
    /// number, and a Python script as its negative; -1 to -3 are more likely plain errors.
    pub fn signal(&self) -> Option<i32> {
        match self.ending {
            Ending::Signal(signal) => Some(signal),
            Ending::Exited(code @ 129..=192) => Some(code - 128),
            Ending::Exited(code @ 245..=252) => Some(256 - code),
            _ => None,
        }
    }
}

/// A child in a process group of its own. Dropping it ends the whole group.
pub(super) struct Group {
    pub child: Child,
    /// What it has written to stdout and to stderr, and was not taken yet.
    pub output: [Vec<u8>; 2],
    is_reaped: bool,
}

impl Group {
    pub fn spawn(command: &mut Command, stdin: Stdio) -> Result<Self> {
        // Naming the frames of a crash takes LLVM seconds.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let child = command
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn();
        Ok(Self {
            child: child.map_err(Error::io("start", command.get_program()))?,
            output: Default::default(),
            is_reaped: false,
        })
    }

    /// Collects output until the child ends or a limit is passed; `None` if `is_done` holds for its
    /// stdout first. `input_size` is that of what it was given.
    pub fn pump(
        &mut self,
        patience: Patience,
        input_size: usize,
        is_done: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Ending>> {
        let (start, mut last_output) = (Instant::now(), None);
        let failed = |source| Error::Io { action: "cannot read from the tool".to_owned(), source };
        loop {
            // Asked first, so that all it wrote is in the pipes by the time that they run dry.
            let has_exited = self.has_exited();
            let is_open = self.child.stdout.is_some() || self.child.stderr.is_some();
            let wait = Duration::from_micros(if has_exited {
                0
            } else if is_open {
                20_000
            } else {
                200
            });
            let has_read = self.read_some(wait).map_err(failed)?;
            if has_read && !self.output[0].is_empty() {
                last_output = Some(Instant::now());
            }
            if is_done(&self.output[0]) {
                return Ok(None);
            } else if interrupt::is_requested() {
                return Err(Error::Interrupted);
            } else if self.output.iter().map(Vec::len).sum::<usize>()
                > OUTPUT_ALLOWANCE + OUTPUT_FACTOR * input_size
            {
                return Ok(Some(Ending::TooMuchOutput));
            } else if has_exited && !has_read {
                let status = self.end().map_err(failed)?;
                return Ok(status
                    .code()
                    .map(Ending::Exited)
                    .or(status.signal().map(Ending::Signal)));
            } else if has_exited {
                self.kill();
            } else if start.elapsed() > patience.total
                || last_output.map_or(start.elapsed() > patience.first, |last| {
                    last.elapsed() > patience.pause
                })
            {
                return Ok(Some(Ending::TimedOut));
            }
        }
    }

    /// Leaves the child unreaped, so that its number, which is the group's, cannot be reused yet.
    fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(&self.child)), options), Ok(None))
    }

    fn read_some(&mut self, wait: Duration) -> std::io::Result<bool> {
        let pipes = [
            self.child.stdout.as_ref().map(AsFd::as_fd),
            self.child.stderr.as_ref().map(AsFd::as_fd),
        ];
        let mut polled: Vec<_> =
            pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut polled, Some(&Timespec { tv_sec: 0, tv_nsec: wait.subsec_nanos().into() }))
        {
            Err(rustix::io::Errno::INTR) => return Ok(true),
            other => other?,
        };
        let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        let [has_out, has_err] = pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true));
        if has_out {
            read_from(&mut self.child.stdout, &mut self.output[0])?;
        }
        if has_err {
            read_from(&mut self.child.stderr, &mut self.output[1])?;
        }
        Ok(has_out || has_err)
    }

    fn kill(&self) {
        // It fails if all of the group have ended already.
        _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
    }

    fn end(&mut self) -> std::io::Result<std::process::ExitStatus> {
        if !std::mem::replace(&mut self.is_reaped, true) {
            self.kill();
        }
        self.child.wait()
    }

    pub fn finished(&mut self, ending: Ending) -> Finished {
        let [stdout, stderr] = std::mem::take(&mut self.output).map(|bytes| {
            String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        });
        Finished { ending, stdout, stderr }
    }
}

/// Reads once from a pipe that is ready, and drops it at its end.
fn read_from(pipe: &mut Option<impl Read>, output: &mut Vec<u8>) -> std::io::Result<()> {
    let mut buffer = [0; 1 << 16];
    match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)).transpose()? {
        Some(0) | None => *pipe = None,
        Some(count) => output.extend_from_slice(&buffer[..count]),
    }
    Ok(())
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.end();
    }
}

/// Runs a command, with no shell, on `input`.
pub(crate) fn run(words: &[String], input: &[u8], patience: Patience) -> Result<Finished> {
    // A file, unlike a pipe, cannot block us when the tool does not read.
    let stdin = tempfile::tempfile()
        .and_then(|mut file| file.write_all(input).and(file.rewind()).map(|()| file));
    let stdin = stdin.map_err(Error::io("write to", std::env::temp_dir()))?;
    let mut group = Group::spawn(Command::new(&words[0]).args(&words[1..]), stdin.into())?;
    let ending = group.pump(patience, input.len(), |_| false)?;
    Ok(group.finished(ending.unwrap_or(Ending::TimedOut)))
}

/// The words of a command line.
pub(crate) fn split_words(command: &str) -> Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    words.ok_or_else(|| {
        Error::Usage(format!("'{command}' is no command: it is empty, or a quote is left open"))
    })
}
