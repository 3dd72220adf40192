//! The whole `passfuzz` command line, with the toy dialect in it.

fn main() -> std::process::ExitCode {
    passfuzz::cli::main(passfuzz_toy::toolkit())
}
