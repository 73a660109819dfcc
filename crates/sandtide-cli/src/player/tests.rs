//! The terminal after a panic. No input causes one, so the test runs itself in a pseudo-terminal.

use std::fs::File;
use std::io::Read;
use std::process::Command;

use rustix::fs::{Mode, OFlags};
use rustix::{pty, termios};
use sandtide::Engine;
use sandtide_puzzles::Puzzle;

const INSIDE: &str = "SANDTIDE_TEST_INSIDE_TERMINAL";

#[test]
fn the_terminal_is_restored_before_a_panic_is_reported() {
    if std::env::var_os(INSIDE).is_some() {
        let replay = Puzzle::named("hedgehog").unwrap().replay(b"1 3\nS.D", 1, &Engine::default());
        super::play(&replay.unwrap(), || panic!("on purpose")).unwrap();
    }
    let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let line = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY, Mode::empty()).unwrap();
    let modes = || termios::tcgetattr(&line).unwrap().local_modes;
    let (before, end) = (modes(), || line.try_clone().unwrap());
    let status = Command::new(std::env::current_exe().unwrap())
        .args(["--nocapture", "the_terminal_is_restored_before_a_panic"])
        .envs([(INSIDE, "1"), ("RUST_BACKTRACE", "0")])
        .stdin(end())
        .stdout(end())
        .stderr(end())
        .status();
    assert!(!status.unwrap().success());
    assert_eq!(modes(), before);

    drop(line);
    let mut shown = Vec::new();
    // Linux ends a pseudo-terminal's output with an error.
    let _ = File::from(screen).read_to_end(&mut shown);
    let shown = String::from_utf8_lossy(&shown);
    let [entered, left, reported] =
        ["\x1b[?1049h", "\x1b[?1049l", "on purpose"].map(|part| shown.find(part).unwrap());
    assert!(entered < left && left < reported, "{shown}");
}
