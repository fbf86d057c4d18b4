//! The `musterroll` command.

fn main() -> std::process::ExitCode {
    musterroll::cli::main()
}
