//! Files of MLIR text, and errors that point into them.

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use passfuzz_engine::ir::{Context, Ir};
use passfuzz_engine::text::{self, ParseOptions};
use passfuzz_engine::{Diagnostic, Registry};

use crate::error::bail;
use crate::{Error, Result, Subject, Toolkit};

const MAX_BYTES: u64 = 1 << 31;

/// How much of a long line is shown on each side of an error.
const SNIPPET_REACH: usize = 100;

/// MLIR text with a name, whose errors give a line, a column and a snippet.
///
/// ```
/// use passfuzz::{Source, Toolkit};
///
/// let source = Source::new("a.mlir", "func.func @f() -> i8 {\n  return %x : i8\n}");
/// let error = source.load(&Toolkit::builtin().registry, None).err().unwrap();
/// assert!(error.to_string().starts_with("a.mlir:2:10: error: %x is not defined"));
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    /// What errors call it.
    pub name: String,
    /// The whole file.
    pub text: String,
}

/// Reads a file, or standard input for `-`.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = std::fs::File::open(path).map_err(Error::io("read", path))?;
        match file.metadata().map_or(0, |metadata| metadata.len()) {
            size @ ..=MAX_BYTES => bytes.reserve(size as usize),
            _ => bail!("{} is larger than the limit of 2 GiB", path.display()),
        }
        Box::new(file)
    };
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    Ok(bytes)
}

pub(crate) fn is_mlir(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "mlir")
}

/// The files among `paths`, and the wanted ones in the folders among them, in order. Hidden files are
/// not wanted: editors and macOS keep their own there, under the names of real ones.
pub(crate) fn files_in(
    paths: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let (depth, file) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.depth(), entry.into_path()),
                Err(error) => {
                    let (depth, place) = (error.depth(), error.path().unwrap_or(path).to_owned());
                    match error.into_io_error() {
                        // A link to a folder that is being read already.
                        None => continue,
                        // A link to nothing matters only to who wants to read it.
                        Some(error) if depth > 0 && error.kind() == ErrorKind::NotFound => {
                            (depth, place)
                        }
                        Some(error) => return Err(Error::io("read", place)(error)),
                    }
                }
            };
            let is_hidden =
                file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if depth == 0 || !is_hidden && is_wanted(&file) {
                files.push(file);
            }
        }
    }
    Ok(files)
}

impl Source {
    /// Text that is in memory already.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let name =
            if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() };
        Self::from_bytes(name, read_bytes(path)?)
    }

    pub(crate) fn from_bytes(name: String, bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(b"ML\xEFR") {
            bail!(
                "{name} is MLIR bytecode; convert it with `mlir-opt --mlir-print-op-generic FILE -o TEXT.mlir`"
            );
        }
        if matches!(
            bytes[..],
            [0xFF, 0xFE, ..]
                | [0xFE, 0xFF, ..]
                | [(1..), 0, (1..), 0, ..]
                | [0, (1..), 0, (1..), ..]
        ) {
            bail!("{name} is UTF-16 text; save the file as UTF-8");
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self { name, text }),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
                bail!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8")
            }
        }
    }

    /// This text, or if only the subject's tool can parse it, the generic form that the tool prints.
    pub(crate) fn made_readable(
        self,
        toolkit: &Toolkit,
        subject: Option<&Subject>,
    ) -> Result<Self> {
        let parses = |text: &str| text::parse(&toolkit.registry, text).is_ok();
        let Some(tool) = subject.and_then(Subject::as_outside).filter(|_| !parses(&self.text))
        else {
            return Ok(self);
        };
        Ok(match tool.to_generic(self.text.trim_start_matches('\u{feff}'))? {
            Some(text) if parses(&text) => {
                Self::new(format!("{} in generic form", self.name), text)
            }
            _ => self,
        })
    }

    /// The whole text, or its parts between `// -----` lines.
    pub fn parts(&self, is_split: bool) -> Vec<Range<usize>> {
        if is_split {
            text::split(&self.text)
        } else {
            std::iter::once(0..self.text.len()).collect()
        }
    }

    /// Parses without verifying.
    pub fn parse(
        &self,
        registry: &Registry,
        part: Range<usize>,
        options: &ParseOptions,
    ) -> Result<Ir> {
        text::parse_with(registry, &self.text, part, options).map_err(|error| self.error(&error))
    }

    /// Parses and verifies one part.
    pub fn load_part(
        &self,
        registry: &Registry,
        part: Range<usize>,
        options: &ParseOptions,
    ) -> Result<Ir> {
        let ir = self.parse(registry, part, options)?;
        passfuzz_engine::verify(&ir).map_err(|error| self.error(&error))?;
        Ok(ir)
    }

    /// Parses and verifies the whole text, into `context` if one is given.
    pub fn load(&self, registry: &Registry, context: Option<&Context>) -> Result<Ir> {
        let options = ParseOptions { context: context.cloned(), ..ParseOptions::default() };
        self.load_part(registry, 0..self.text.len(), &options)
    }

    /// The error for a diagnostic about this text.
    pub fn error(&self, diagnostic: &Diagnostic) -> Error {
        Error::Located(self.render("error", diagnostic))
    }

    /// `FILE:LINE:COLUMN: LEVEL: MESSAGE`, as editors read it, and then the line with a mark.
    pub(crate) fn render(&self, level: &str, diagnostic: &Diagnostic) -> String {
        let Some((before, after)) =
            diagnostic.offset.and_then(|offset| self.text.split_at_checked(offset as usize))
        else {
            return format!("{}: {level}: {diagnostic}", self.name);
        };
        let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
        let left = before.rsplit(['\n', '\u{feff}']).next().unwrap_or_default();
        let right = after.lines().next().unwrap_or_default();
        let column = 1 + left.chars().count();
        let left = &left[left.ceil_char_boundary(left.len().saturating_sub(SNIPPET_REACH))..];
        let shown = format!("{left}{} ", &right[..right.floor_char_boundary(SNIPPET_REACH)]);
        let mark =
            AnnotationKind::Primary.span(left.len()..shown.ceil_char_boundary(left.len() + 1));
        let snippet = Snippet::source(&shown).line_start(line).annotation(mark);
        let snippet = Renderer::plain()
            .render(&[annotate_snippets::Group::with_level(Level::ERROR).element(snippet)]);
        format!("{}:{line}:{column}: {level}: {diagnostic}\n{}", self.name, snippet.trim_end())
    }
}
