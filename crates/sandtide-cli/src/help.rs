//! The example that ends each command's help, in a form that this system's shell takes.

/// Lines may go on after a backslash.
pub fn example(lines: &str) -> String {
    let lines = if cfg!(windows) { lines.replace("\\\n      ", "") } else { lines.into() };
    format!("Example:\n  {lines}")
}

/// For one that needs more than the `sandtide` command.
pub fn example_by_system(posix: &str, windows: &str) -> String {
    example(if cfg!(windows) { windows } else { posix })
}
