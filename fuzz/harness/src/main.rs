fn main() -> std::process::ExitCode {
    passfuzz::cli::main(passfuzz::Toolkit::builtin())
}
