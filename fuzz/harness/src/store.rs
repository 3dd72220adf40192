//! Writing files so that a crash leaves each whole or absent.

use std::hash::BuildHasher;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Finding, Result};

/// Writes a file's contents.
type Fill<'a> = &'a mut dyn FnMut(&mut dyn Write) -> std::io::Result<()>;

fn temporary(folder: &Path, fill: Fill) -> Result<NamedTempFile> {
    let mut write = || {
        // Opened by hand, as the library's own files are private, and its errors name them.
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".partial-").make_in(folder, create)?;
        fill(file.as_file_mut()).map(|()| file)
    };
    write().map_err(Error::io("write to", folder))
}

/// Creates `folder` if need be, and makes sure that it takes files before any work is done.
pub(crate) fn prepare(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    temporary(folder, &mut |file| file.write_all(b"\n")).map(drop)
}

/// Writes or replaces the file at `path`.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    replace_with(path, &mut |file| file.write_all(contents))
}

/// As [`replace`], for contents that are not all in memory. If `fill` fails the old file stays.
pub(crate) fn replace_with(path: &Path, fill: Fill) -> Result<()> {
    // Renaming onto a device, a pipe or a link would replace it and not write to it.
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::File::create(path)
            .and_then(|mut file| fill(&mut file))
            .map_err(Error::io("write", path));
    }
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    temporary(folder, fill)?
        .persist(path)
        .map(drop)
        .map_err(|error| Error::io("write", path)(error.error))
}

/// Adds a file named `stem.extension`, or `stem-N.extension` if another has that name. A file that
/// already has these contents is reused if `may_reuse`.
pub(crate) fn add(
    folder: &Path,
    stem: &str,
    extension: &str,
    contents: &[u8],
    may_reuse: bool,
) -> Result<PathBuf> {
    let mut file = temporary(folder, &mut |file| file.write_all(contents))?;
    file.as_file().sync_all().map_err(Error::io("write to", folder))?;
    let mut path = folder.join(format!("{stem}.{extension}"));
    for number in 2.. {
        match file.persist_noclobber(&path) {
            Ok(_) => break,
            Err(error) if error.error.kind() != ErrorKind::AlreadyExists => {
                return Err(Error::io("write", path)(error.error));
            }
            Err(_)
                if may_reuse && std::fs::read(&path).is_ok_and(|existing| existing == contents) =>
            {
                break;
            }
            Err(error) => file = error.file,
        }
        path = folder.join(format!("{stem}-{number}.{extension}"));
    }
    Ok(path)
}

/// Adds a finding under a name that says what it is.
pub(crate) fn add_finding(folder: &Path, finding: &Finding) -> Result<PathBuf> {
    let words = finding
        .blame
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .filter(|word| !word.is_empty());
    let (slug, text) = (words.collect::<Vec<_>>().join("-"), finding.to_string());
    let hash = rustc_hash::FxBuildHasher.hash_one(&text) as u32;
    add(
        folder,
        &format!("{}-{}-{hash:08x}", finding.kind, &slug[..slug.len().min(60)]),
        "mlir",
        text.as_bytes(),
        true,
    )
}
