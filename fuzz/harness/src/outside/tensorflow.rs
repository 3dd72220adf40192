//! Python processes that keep TensorFlow loaded. `worker.py` describes the protocol.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use passfuzz_engine::ir::{Ir, Type};

use super::process::{Ending, Finished, Group};
use crate::error::bail;
use crate::{Error, Result};

const IMPORT_TIMEOUT: Duration = Duration::from_secs(300);

const ADVICE: &str = "install it with `pip install tensorflow-cpu==2.22.1 'numpy<2.6'`, or name another interpreter with --python";

struct Worker {
    group: Group,
    /// Where it writes each result.
    _scratch: tempfile::TempDir,
}

/// As many workers as threads have needed at once. One that dies is replaced on demand.
pub(super) struct Workers {
    python: PathBuf,
    idle: Mutex<Vec<Worker>>,
}

/// The exit code and the body of a reply, once all of it is there.
fn parse_reply(bytes: &[u8]) -> Option<(i32, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    let (code, length) = str::from_utf8(&bytes[..end]).ok()?.split_once(' ')?;
    Some((code.parse().ok()?, bytes[end + 1..].get(..length.parse().ok()?)?))
}

impl Worker {
    /// Gives `false` with the result if the worker is of no more use.
    fn await_reply(&mut self, limit: Duration, input_size: usize) -> Result<(Finished, bool)> {
        if let Some(ending) =
            self.group.pump(limit.into(), input_size, |bytes| parse_reply(bytes).is_some())?
        {
            // It has no reason to exit, so even an orderly end is a death.
            let ending = if let Ending::Exited(_) = ending { Ending::Signal(0) } else { ending };
            return Ok((self.group.finished(ending), false));
        }
        let [reply, _] = std::mem::take(&mut self.group.output);
        let (code, body) = parse_reply(&reply).unwrap_or_default();
        let body = String::from_utf8_lossy(body).into_owned();
        let (stdout, stderr) =
            if code == 0 { (body, String::new()) } else { (String::new(), body) };
        Ok((Finished { ending: Ending::Exited(code), stdout, stderr }, true))
    }
}

/// `ir` with a graph version, as every exported module has. Without one, shape inference does nothing.
pub(super) fn versioned(ir: &Ir) -> Ir {
    const PRODUCER: i64 = 2000;
    let (mut ir, root) = (ir.clone(), ir.root());
    if ir.attr(root, "tf.versions").is_none() {
        let producer = (ir.string_attr("producer"), ir.signed_attr(Type::I32, PRODUCER));
        ir.set_attr(root, "tf.versions", Some(ir.dict_attr(vec![producer])));
    }
    ir
}

impl Workers {
    pub fn start(python: &Path) -> Result<Self> {
        let workers = Self { python: python.to_owned(), idle: Mutex::default() };
        workers.release(workers.spawn()?);
        Ok(workers)
    }

    fn spawn(&self) -> Result<Worker> {
        let scratch = tempfile::tempdir().map_err(Error::io("write to", std::env::temp_dir()))?;
        let mut command = Command::new(&self.python);
        // Python would otherwise import modules from the current folder.
        command
            .env("PYTHONSAFEPATH", "1")
            .args(["-c", include_str!("worker.py")])
            .arg(scratch.path());
        let group = Group::spawn(&mut command, Stdio::piped());
        let group = group.map_err(|error| {
            Error::Usage(format!("{error}\n--tensorflow needs Python with TensorFlow: {ADVICE}"))
        })?;
        let mut worker = Worker { group, _scratch: scratch };
        let (finished, is_alive) = worker.await_reply(IMPORT_TIMEOUT, 0)?;
        if !is_alive {
            let reason = finished.stderr.lines().last().unwrap_or("it says nothing");
            bail!("{} cannot import TensorFlow ({reason}); {ADVICE}", self.python.display());
        }
        Ok(worker)
    }

    fn release(&self, worker: Worker) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
    }

    pub fn run(&self, pipeline: &str, module: &str, limit: Duration) -> Result<Finished> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut worker = idle.map_or_else(|| self.spawn(), Ok)?;
        let request = format!("{} {}\n{pipeline}{module}", pipeline.len(), module.len());
        // If it has died, waiting for the reply says how.
        _ = worker.group.child.stdin.as_mut().map(|stdin| stdin.write_all(request.as_bytes()));
        let (finished, is_alive) = worker.await_reply(limit, request.len())?;
        if is_alive {
            self.release(worker);
        }
        Ok(finished)
    }
}
