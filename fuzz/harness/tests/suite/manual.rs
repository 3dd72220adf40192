//! Runs each `$ COMMAND` of the `console` blocks in the README and the manual. A command must exit 0,
//! or N if it ends in `# exit N`, and print the lines under it. An `mlir` block that starts with
//! `// NAME.mlir` is that file. Blocks that need `mlir-opt` run where it is on the path.

use std::path::Path;
use std::process::Command;

use crate::support::{Ran, files, folder_with, repository};

fn blocks<'a>(page: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(opening).skip(1).filter_map(|rest| rest.split("```").next())
}

/// Runs a command, which is the first of `lines`.
fn perform(lines: &str, folder: &Path) {
    let (line, shown) = lines.split_once('\n').unwrap_or((lines, ""));
    let binary = Path::new(env!("CARGO_BIN_EXE_passfuzz"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let code = line.rsplit_once("# exit ").map_or(0, |(_, code)| code.parse().unwrap());
    let ran = Ran::of(Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(folder));
    let printed = ran.stdout + &ran.stderr;
    assert_eq!(ran.code, code, "{line}\n{printed}");
    // Which program shows a bug depends on the generators, and so does what a campaign prints.
    for shown in shown.lines().filter(|_| !line.starts_with("passfuzz fuzz")) {
        assert!(printed.contains(shown), "{line} does not print {shown:?}:\n{printed}");
    }
}

#[test]
fn the_commands_in_the_manual_work() {
    let (has_mlir, mut count) = (Command::new("mlir-opt").arg("--version").output().is_ok(), 0);
    for page in files(repository("docs"), "md").into_iter().chain([repository("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let named = blocks(&text, "```mlir\n// ").filter_map(|block| block.split_once('\n'));
        let folder =
            folder_with(&named.filter(|file| file.0.ends_with(".mlir")).collect::<Vec<_>>());
        for name in ["corpus", "examples"] {
            std::os::unix::fs::symlink(repository(name), folder.path().join(name)).unwrap();
        }
        for block in
            blocks(&text, "```console").filter(|block| has_mlir || !block.contains("mlir-opt"))
        {
            for lines in block.split("\n$ ").skip(1) {
                perform(lines, folder.path());
                count += 1;
            }
        }
    }
    assert!(count > 15);
}
