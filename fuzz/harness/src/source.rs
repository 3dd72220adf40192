//! Files of MLIR text, and errors that point into them.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use passfuzz_engine::ir::{Context, Ir};
use passfuzz_engine::text::{self, ParseOptions};
use passfuzz_engine::{Diagnostic, Registry};

use crate::error::bail;
use crate::{Error, Result};

const MAX_BYTES: u64 = 1 << 31;

/// How much of a long line is shown on each side of an error.
const SNIPPET_REACH: usize = 100;

#[derive(Clone, Debug)]
pub struct Source {
    /// What errors call it.
    pub name: String,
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

/// The files among `paths`, and the wanted ones in the folders among them, in order.
pub(crate) fn files_in(
    paths: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| Error::Usage(error.to_string()))?;
            if (entry.depth() == 0 || is_wanted(entry.path())) && !entry.file_type().is_dir() {
                files.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

impl Source {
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
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self { name, text }),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
                bail!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8")
            }
        }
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
