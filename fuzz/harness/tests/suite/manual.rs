//! Runs each `$ COMMAND` of the `console` blocks in the README and the manual. A command must exit 0,
//! or N if it ends in `# exit N`. Those that need `mlir-opt` run where it is on the path.

use std::process::Command;

use crate::support::{Ran, files, folder_with, repository};

#[test]
fn the_commands_in_the_manual_work() {
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_passfuzz"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (has_mlir, mut count) = (Command::new("mlir-opt").arg("--version").output().is_ok(), 0);
    for page in files(repository("docs"), "md").into_iter().chain([repository("README.md")]) {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), folder_with(&[]));
        for name in ["corpus", "examples"] {
            std::os::unix::fs::symlink(repository(name), folder.path().join(name)).unwrap();
        }
        let blocks = text.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
        for line in blocks
            .filter(|block| has_mlir || !block.contains("mlir-opt"))
            .flat_map(str::lines)
            .filter_map(|line| line.strip_prefix("$ "))
        {
            let code = line.rsplit_once("# exit ").map_or(0, |(_, code)| code.parse().unwrap());
            let ran = Ran::of(
                Command::new("sh").args(["-c", line]).env("PATH", &path).current_dir(&folder),
            );
            assert_eq!(ran.code, code, "{page:?}: {line}\n{}{}", ran.stdout, ran.stderr);
            count += 1;
        }
    }
    assert!(count > 15);
}
