//! What differs between operating systems: child processes, names of files, and shells.

mod common;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use common::{Run, command, launch, run};

const STUDY: &str = "evacuate --hazard arrival.tif --safe refuges.csv --people residents.csv";

fn sandtide(folder: &Path, words: &str) -> Run {
    run(command().current_dir(folder).args(words.split(' ')), "")
}

fn town() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    sandtide(folder.path(), "demo -o .").ok();
    folder
}

/// The words that run [`solution`].
fn solution_command() -> Vec<std::ffi::OsString> {
    let mut words = launch(env::current_exe().unwrap());
    words.extend(["solution", "--exact", "--ignored", "--nocapture"].map(Into::into));
    words
}

/// A check of a solution that misbehaves in a folder.
fn check(folder: &Path, deed: &str, limit: [&str; 2]) -> Command {
    let mut check = command();
    check.current_dir(folder).env("DEED", deed).args(["check", "hedgehog", "--json", "--tests"]);
    fs::write(folder.join("1.in"), "1 2\nSD\n").unwrap();
    check.arg("1.in").args(limit).arg("--").args(solution_command());
    check
}

fn verdict(folder: &Path, deed: &str, limit: [&str; 2]) -> serde_json::Value {
    let Run { status, out, err } = run(&mut check(folder, deed, limit), "");
    assert_eq!(status, Some(1), "{out}{err}");
    serde_json::from_str::<serde_json::Value>(&out).unwrap()["verdict"].take()
}

fn wait_for(path: &Path) {
    let mut looks = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(looks.any(|_| path.exists()), "{} never came", path.display());
}

fn assert_child_has_gone(folder: &Path) {
    assert!(folder.join("locked").exists());
    let lock = File::create(folder.join("lock")).unwrap();
    let mut looks = (0..300).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(looks.any(|_| lock.try_lock().is_ok()), "the solution's child lives on");
}

#[test]
#[ignore = "the other tests run it as a solution"]
#[expect(clippy::zombie_processes, reason = "ending it is the check's job")]
fn solution() {
    let sleep = || thread::sleep(Duration::from_secs(60));
    match &*env::var("DEED").unwrap_or_default() {
        "spin" => loop {
            std::hint::black_box(0);
        },
        "hoard" => {
            let _held = std::hint::black_box(vec![1u8; 400 << 20]);
            sleep();
        }
        "crash" => std::process::exit(7),
        "lock" => {
            let lock = File::create("lock").unwrap();
            lock.lock().and_then(|()| fs::write("locked", "")).unwrap();
            sleep();
        }
        deed @ ("leave a child" | "wait with a child") => {
            let words = solution_command();
            Command::new(&words[0]).args(&words[1..]).env("DEED", "lock").spawn().unwrap();
            wait_for(Path::new("locked"));
            if deed == "wait with a child" {
                sleep();
            }
        }
        _ => {}
    }
}

#[test]
fn a_right_solution_passes() {
    let mut check = command();
    check.args(["check", "hedgehog", "--cases", "4", "--json", "--"]);
    check.args(launch(env!("CARGO_BIN_EXE_sandtide"))).args(["solve", "hedgehog"]);
    assert_eq!(run(&mut check, "").json()["passed"], 4);
}

#[test]
fn limits_and_crashes_get_their_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(verdict(folder.path(), "spin", ["--time-limit", "300ms"]), "time_limit");
    assert_eq!(verdict(folder.path(), "hoard", ["--memory-limit", "200M"]), "memory_limit");
    assert_eq!(verdict(folder.path(), "crash", ["--time-limit", "20s"]), "crash");
}

#[test]
fn what_a_solution_starts_ends_with_it() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(verdict(folder.path(), "leave a child", ["--time-limit", "20s"]), "wrong_answer");
    assert_child_has_gone(folder.path());
}

#[test]
fn a_pattern_needs_no_shell_and_names_may_be_korean() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("수심")).unwrap();
    fs::write(folder.path().join("수심/깊이_60.csv"), "1,0,0\n").unwrap();
    fs::write(folder.path().join("수심/깊이_120.csv"), "2,1,0\n").unwrap();
    let arrival = |pattern: &str| {
        sandtide(
            folder.path(),
            &format!("arrival {pattern} --threshold 0.5 --time-unit s -o 도착.tif"),
        )
    };
    assert!(
        arrival("수심/*.csv").ok().starts_with("Wrote 도착.tif: 2 cells reached (0.5 to 1.5 min)")
    );
    assert!(folder.path().join("도착.tif").exists());
    arrival("수심/*.asc").refused("수심/*.asc: no file matches");
}

#[test]
fn a_layer_follows_a_whole_path() {
    let town = town();
    let trapped = |people: &str| {
        let mut study = command();
        study.current_dir(town.path()).args(STUDY.split(' ').take(6)).arg(people);
        run(study.args(["--delay", "12min", "--json", "-o", "again"]), "").json()["trapped"].take()
    };
    let layer = format!("{}:people", town.path().join("study.gpkg").display());
    assert_eq!(trapped(&layer), trapped("residents.csv"));
}

#[test]
fn the_demos_commands_can_be_pasted() {
    let root = tempfile::tempdir().unwrap();
    let demo =
        run(command().current_dir(&root).args(["demo", "--json", "-o", "our town"]), "").json();
    let deadline = root.path().join("our town/deadline.tif");
    let before = fs::read(&deadline).and_then(|bytes| fs::remove_file(&deadline).map(|()| bytes));
    let words = launch(env!("CARGO_BIN_EXE_sandtide"));
    let program =
        Vec::from_iter(words.iter().map(|word| format!("\"{}\" ", word.display()))).concat();
    let line =
        |line: &serde_json::Value| line.as_str().unwrap().replacen("sandtide ", &program, 1) + "\n";
    let script = String::from_iter(demo["commands"].as_array().unwrap().iter().map(line));
    fs::write(root.path().join("redo.bat"), script).unwrap();
    let shell = if cfg!(windows) { &["cmd", "/c", "redo.bat"][..] } else { &["sh", "redo.bat"] };
    run(Command::new(shell[0]).args(&shell[1..]).current_dir(&root), "").ok();
    assert!(fs::read(&deadline).unwrap() == before.unwrap());
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::process::{Child, Stdio};
    use std::{mem, ptr};

    use windows_sys::Win32::Foundation::FARPROC;
    use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
    use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
    use windows_sys::Win32::System::Threading::{CreateRemoteThread, LPTHREAD_START_ROUTINE};
    use windows_sys::s;

    use super::*;

    fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut files = Vec::from_iter(paths.map(|path| (path.clone(), fs::read(path).unwrap())));
        files.sort();
        files
    }

    fn start(command: &mut Command) -> Child {
        // A child would inherit it, if whatever runs the tests had Ctrl-C ignored.
        // SAFETY: it is given no pointer.
        unsafe { SetConsoleCtrlHandler(None, 0) };
        command.stdout(Stdio::null()).spawn().unwrap()
    }

    /// Starts the thread that a console starts on Ctrl-C. A console itself cannot send that to one
    /// child, and Wine 8 has no Ctrl-Break.
    fn interrupt(mut child: Child) {
        let event = ptr::without_provenance(CTRL_C_EVENT as usize);
        // SAFETY: the routine takes the event as a thread's argument, and is at the same address in
        // every process. The thread's handle has no other owner.
        let thread = unsafe {
            let routine = GetProcAddress(GetModuleHandleA(s!("kernelbase")), s!("CtrlRoutine"));
            assert!(routine.is_some());
            let routine = mem::transmute::<FARPROC, LPTHREAD_START_ROUTINE>(routine);
            let (child, id) = (child.as_raw_handle(), ptr::null_mut());
            let thread = CreateRemoteThread(child, ptr::null(), 0, routine, event, 0, id);
            HandleOrNull::from_raw_handle(thread)
        };
        OwnedHandle::try_from(thread).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0xC000_013A_u32.cast_signed()));
    }

    #[test]
    fn a_result_that_is_held_open_is_named_and_nothing_changes() {
        const SHARE_READ: u32 = 1;
        let town = town();
        let before = contents(town.path());
        let held =
            File::options().read(true).share_mode(SHARE_READ).open(town.path().join("walk.tif"));
        sandtide(town.path(), &format!("{STUDY} -o ."))
            .refused("walk.tif: another program has it open");
        drop(held.unwrap());
        assert!(contents(town.path()) == before);
    }

    #[test]
    fn an_interrupted_study_leaves_no_trace() {
        let town = town();
        let before = contents(town.path());
        let mut study = command();
        study.current_dir(town.path()).args(STUDY.split(' ')).args(["--cell-size", "1", "-o", "."]);
        let mut study = start(&mut study);
        while fs::read_dir(town.path()).unwrap().count() == before.len() {
            assert!(study.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(2));
        }
        interrupt(study);
        assert!(contents(town.path()) == before);
    }

    #[test]
    fn an_interrupted_check_leaves_no_trace() {
        let [folder, temporary] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let mut check = check(folder.path(), "wait with a child", ["--time-limit", "50s"]);
        let check = start(check.env("TMP", temporary.path()));
        wait_for(&folder.path().join("locked"));
        interrupt(check);
        assert_child_has_gone(folder.path());
        assert_eq!(contents(temporary.path()), []);
    }
}
