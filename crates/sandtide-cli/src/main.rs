//! The `sandtide` command.

#[global_allocator]
static ALLOCATOR: sandtide_cli::Refusing = sandtide_cli::Refusing;

fn main() -> std::process::ExitCode {
    sandtide_cli::run(std::env::args_os()).into()
}
