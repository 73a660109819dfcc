//! The `sandtide` command.

fn main() -> std::process::ExitCode {
    sandtide_cli::run(std::env::args_os()).into()
}
