//! Runs the `RUN:` lines of each `.mlir` file in `tests/lit` in a shell that has `passfuzz`,
//! `FileCheck`, `not COMMAND` and `exits CODE COMMAND`. `%s` is the file and `%t` a scratch path.

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};

use clap::Parser;
use libtest_mimic::{Arguments, Failed, Trial};
use litcheck_filecheck::litcheck::diagnostics::{
    DefaultSourceManager, SourceLanguage, SourceManager,
};
use litcheck_filecheck::litcheck::reporting::PrintDiagnostic;
use litcheck_filecheck::{Config, Options, Test};

const PRELUDE: &str = r#"set -o pipefail
passfuzz() { "$PASSFUZZ" "$@"; }
FileCheck() { "$LIT" FileCheck "$@"; }
not() { ! "$@"; }
exits() { wanted=$1; shift; "$@"; got=$?; [ $got = $wanted ] || { echo "exit code $got" >&2; false; }; }
"#;

/// This program is also the `FileCheck` of the RUN lines.
#[derive(Parser)]
struct FileCheck {
    checks: String,
    #[command(flatten)]
    options: Options,
}

fn file_check(FileCheck { checks, options }: FileCheck) -> Result<(), Box<dyn Error>> {
    let manager = DefaultSourceManager::default();
    let load =
        |name: &str, text| manager.load(SourceLanguage::Unknown, name.to_owned().into(), text);
    let input = load("input", std::io::read_to_string(std::io::stdin())?);
    let checks = load(&checks, std::fs::read_to_string(&checks)?);
    let config = Config { source_manager: std::sync::Arc::new(manager), options };
    let result = Test::new(checks, &config).verify(input);
    result.map(drop).map_err(|error| PrintDiagnostic::new_without_color(error).to_string().into())
}

fn run(path: &Path) -> Result<(), Failed> {
    let (text, scratch) = (std::fs::read_to_string(path)?, tempfile::tempdir()?);
    let lines: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once("// RUN:")?.1)).collect();
    if lines.is_empty() {
        return Err("it has no RUN line".into());
    }
    for line in lines {
        let script = line.replace("%s", r#""$FILE""#).replace("%t", "scratch");
        let output = Command::new("bash")
            .args(["-c", &format!("{PRELUDE}{script}")])
            .current_dir(&scratch)
            .env("PASSFUZZ", env!("CARGO_BIN_EXE_passfuzz"))
            .env("LIT", std::env::current_exe()?)
            .env("FILE", path)
            .output()?;
        if !output.status.success() {
            let [out, err] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            return Err(format!("RUN:{line}\n{out}{err}").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    if std::env::args().nth(1).is_some_and(|argument| argument == "FileCheck") {
        let result = file_check(FileCheck::parse_from(std::env::args().skip(1)));
        return result
            .inspect_err(|error| eprintln!("{error}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lit");
    let entries = walkdir::WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let trials = entries
        .filter(|path| path.extension().is_some_and(|extension| extension == "mlir"))
        .map(|path| {
            Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || run(&path))
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
