//! Puzzle inputs, and a solution's output. The first byte picks the puzzle.
#![no_main]

use sandtide::Engine;
use sandtide_puzzles::judge::{Judge, Kind};
use sandtide_puzzles::{Detail, Puzzle};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, text)) = input.split_first() else { return };
    let (puzzles, engine) = (Puzzle::all(), Engine::default());
    let Some(puzzle) = puzzles.get(usize::from(choice % 16)) else {
        let judge = Judge::named("monsters", engine).unwrap();
        let sample = judge.generate(judge.recipe_within(5, Kind::NoHazard, choice.into())).unwrap();
        judge.grade(&sample, &String::from_utf8_lossy(text)).unwrap();
        return;
    };
    let output = |detail| puzzle.solve(text, detail, &engine).map(|solution| solution.output());
    assert_eq!(output(Detail::Answer), output(Detail::Explained));
    if let Ok(replay) = puzzle.replay(text, 1, &engine) {
        assert!(!replay.verdict().is_empty() && !replay.caption(replay.last_step()).is_empty());
        let last = replay.last_step();
        replay.shape().cells().for_each(|cell| _ = replay.symbol(replay.look(cell, last)));
        // A saved test is given to a solution in the judge's layout, which must mean the same.
        let judge = Judge::named(puzzle.name(), engine.clone()).unwrap();
        let again = judge.text(&judge.read(text).unwrap());
        let solution = puzzle.solve(again.as_bytes(), Detail::Answer, &engine).unwrap();
        assert_eq!(Ok(solution.output()), output(Detail::Answer));
    }
});
