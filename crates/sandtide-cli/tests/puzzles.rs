//! The puzzle commands, from the outside.

mod common;

use std::fs;
use std::process::Stdio;

use common::{Run, command, run};
use serde_json::json;

fn sandtide(arguments: &[&str], input: &str) -> Run {
    run(command().args(arguments), input)
}

/// A corridor long enough for its file to be mapped, and for its route to fill a pipe.
fn long_corridor() -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("1 1200002\nS{}D\n", ".".repeat(1_200_000))).unwrap();
    file
}

#[test]
fn solve_reads_standard_input_or_a_file() {
    assert_eq!(sandtide(&["solve", "hedgehog"], "1 3\nS.D\n").ok(), "2\n");
    assert_eq!(
        sandtide(&["solve", "boj-3055", "-", "--threads", "1"], "1 3\nS*D\n").ok(),
        "KAKTUS\n"
    );
    let file = long_corridor();
    assert_eq!(
        sandtide(&["solve", "hedgehog", file.path().to_str().unwrap()], "").ok(),
        "1200001\n"
    );
}

#[test]
fn json_adds_the_route_or_the_waves() {
    let case =
        |puzzle, input| sandtide(&["solve", puzzle, "--json"], input).json()["cases"][0].take();
    let expected = json!({
        "rows": 1, "cols": 3, "answer": "2", "status": "solved", "value": 2,
        "wave_sizes": null, "route": [[0, 0], [0, 1], [0, 2]],
    });
    assert_eq!(case("hedgehog", "1 3\nS.D"), expected);
    assert_eq!(case("sandcastle", "1 4\n1.11")["wave_sizes"], json!([2, 1]));
    let trapped = case("hedgehog", "1 3\nS*D");
    assert_eq!((&trapped["status"], &trapped["value"]), (&json!("impossible"), &json!(null)));
    assert_eq!(case("mecho", "2 1\nMD\nGG")["status"], "unlimited");
}

#[test]
fn bad_input_exits_2_and_names_the_place() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.txt"), "2\n1 1\nJ\n1 2\nJ?\n").unwrap();
    let solve = |file| run(command().current_dir(&folder).args(["solve", "maze-fire", file]), "");
    solve("bad.txt").refused("error: bad.txt: line 5, column 2: unknown symbol `?`");
    solve("missing.txt").refused("cannot read missing.txt");
    solve(".").refused("cannot read .");
    sandtide(&["solve", "hedgehog"], "").refused("standard input: line 1, column 1");
    sandtide(&["solve", "hedgehogs"], "").refused("the puzzles are sandcastle, hedgehog");
    sandtide(&["solve", "hedgehog", "--threads", "0"], "").refused("--threads");
    sandtide(&[], "").refused("Usage");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let file = long_corridor();
    let mut solve = command();
    solve.args(["solve", "hedgehog", "--json"]).arg(file.path());
    let mut child = solve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn puzzles_lists_them_all() {
    let listed = sandtide(&["puzzles", "--json"], "").json();
    assert_eq!(listed["puzzles"].as_array().unwrap().len(), 14);
    assert_eq!(listed["puzzles"][5]["aliases"], json!(["boj-4179", "uva-11624"]));
    assert!(
        sandtide(&["puzzles"], "").ok().contains("`COLUMNS ROWS`, then rows of spaced numbers")
    );
}

#[test]
fn demo_solves_both_core_puzzles() {
    let folder = tempfile::tempdir().unwrap();
    let sandtide =
        |arguments: &[&str], input| run(command().current_dir(&folder).args(arguments), input);
    let story = sandtide(&["demo"], "").ok();
    assert!(story.contains("after 5 waves") && story.contains("in 38 minutes"), "{story}");
    assert_eq!(sandtide(&["demo", "--json"], "").json()["puzzles"][1]["cases"][0]["value"], 38);
}
