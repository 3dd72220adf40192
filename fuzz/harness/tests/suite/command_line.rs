//! What every command owes a shell: pipes, help, completions and plain words for wrong flags.

use std::process::{Command, Stdio};

use crate::support::{Ran, command, folder_with, passfuzz};

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let mut child = command(".", "gen --count 100000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let ran = passfuzz(folder_with(&[("a.mlir", "module {}")]), "opt a.mlir -o /dev/full").exits(1);
    assert!(ran.stderr.contains("cannot write /dev/full"));
    let folder = folder_with(&[]);
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = Ran::of(command(&folder, "fuzz --pipeline cse --runs 20").stdout(full)).exits(2);
    assert!(ran.stderr.contains("cannot write the output"));
}

#[test]
fn mistyped_names_get_a_suggestion() {
    for (line, hint) in [
        ("fuzz --pipeline canonicalise", "canonicalize"),
        ("fuzz --profile scaler", "scalar"),
        ("fuzz --disable-guard licm.may-trip", "licm.may-trap"),
    ] {
        assert!(
            passfuzz(folder_with(&[]), line)
                .exits(2)
                .stderr
                .contains(&format!("did you mean '{hint}'"))
        );
    }
}

#[test]
fn flags_that_would_give_a_misleading_verdict_are_refused() {
    for line in ["fuzz --tool cat --timeout 0s", "fuzz --tool cat --disable-guard licm.may-trap"] {
        passfuzz(folder_with(&[]), line).exits(2);
    }
    let ran =
        passfuzz(folder_with(&[]), "fuzz --pipeline cse --disable-guard licm.may-trap --runs 20");
    assert!(ran.stderr.contains("no pass of the subject has the guard"));
}

#[test]
fn the_help_of_each_command_has_an_example() {
    let help = passfuzz(".", "--help").exits(0).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let lines = lines.filter(|line| !line.starts_with("   "));
    let names: Vec<_> = lines.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.len() > 10);
    for name in names.into_iter().filter(|name| *name != "help") {
        let help = passfuzz(".", &format!("{name} --help")).exits(0).stdout;
        assert!(help.split_once("Example").is_some_and(|(_, rest)| rest.contains(name)), "{name}");
    }
}

#[test]
fn bash_completes_the_names_of_passes() {
    let script = passfuzz(".", "completions bash").exits(0).stdout
        + "COMP_WORDS=(passfuzz fuzz --pipeline loop-inv) COMP_CWORD=3
           _passfuzz passfuzz loop-inv --pipeline; echo \"${COMPREPLY[@]}\"";
    let folder = folder_with(&[("script", &script)]);
    let ran = Ran::of(Command::new("bash").arg("script").current_dir(&folder));
    assert_eq!(ran.stdout, "loop-invariant-code-motion\n");
}

#[test]
fn no_color_wins_over_a_wish_for_colour() {
    let folder = folder_with(&[]);
    let has_colour = |no_color| {
        let mut command = command(&folder, "fuzz --pipeline cse --runs 20");
        Ran::of(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color))
            .stdout
            .contains('\x1b')
    };
    assert_eq!([has_colour(""), has_colour("1")], [true, false]);
}
