//! What keeps a command from giving a verdict.

use std::io;
use std::path::Path;

/// The result of anything that reads input or starts a tool.
pub type Result<T> = std::result::Result<T, Error>;

/// What keeps a command from giving a verdict. A wrong pass is no error, but a finding.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage, or a tool that does not start.
    #[error("{0}")]
    Usage(String),
    /// Bad input, already rendered with its place and a snippet.
    #[error("{0}")]
    Located(String),
    /// A file or a process that could not be used.
    #[error("{action}: {source}")]
    Io { action: String, source: io::Error },
    /// Ctrl-C.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`: `cannot VERB PATH: ERROR`.
    pub(crate) fn io(verb: &str, path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            action: format!("cannot {verb} {}", path.as_ref().display()),
            source,
        }
    }
}

/// A failure to write a command's own output.
impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        Self::Io { action: "cannot write the output".to_owned(), source }
    }
}

impl From<passfuzz_engine::pipeline::PipelineError> for Error {
    fn from(error: passfuzz_engine::pipeline::PipelineError) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Returns an [`Error::Usage`] with a formatted message.
macro_rules! bail {
    ($($message:tt)+) => {
        return Err($crate::Error::Usage(format!($($message)+)))
    };
}

pub(crate) use bail;
