//! Times `Puzzle::solve` beside a plain queue, from text in memory to the answer.
//!
//! ```text
//! cargo bench -p sandtide-puzzles -- [SIDE [SEED]]
//! ```

mod baseline;
mod workloads;

use std::time::Instant;

use sandtide::Engine;
use sandtide_puzzles::{Detail, Puzzle};

const RUNS: usize = 5;

fn timed(run: impl FnOnce() -> String) -> (f64, String) {
    let start = Instant::now();
    let answer = run();
    (start.elapsed().as_secs_f64(), answer)
}

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<usize>().ok());
    let (side, seed) = (numbers.next().unwrap_or(6000), numbers.next().unwrap_or(1));
    println!("{side} x {side}, seed {seed}; the median ratio of {RUNS} runs in turns\n");
    println!("| Workload | Puzzle | Answer | Plain queue, ms | sandtide, ms | Ratio |");
    println!("| --- | --- | ---: | ---: | ---: | ---: |");
    for (name, puzzle, make) in workloads::ALL {
        let text = make(side, &mut fastrand::Rng::with_seed(seed as u64)).into_text();
        let plain = if puzzle == "sandcastle" { baseline::sandcastle } else { baseline::hedgehog };
        let solver = Puzzle::named(puzzle).expect("a known puzzle");
        let tuned =
            || solver.solve(&text, Detail::Answer, &Engine::default()).expect("valid").output();
        let mut runs: Vec<_> = (0..RUNS).map(|_| (timed(|| plain(&text)), timed(tuned))).collect();
        runs.iter().for_each(|(plain, tuned)| assert_eq!(plain.1, tuned.1.trim_end(), "{name}"));
        runs.sort_by(|(a, b), (c, d)| (a.0 / b.0).total_cmp(&(c.0 / d.0)));
        let ((plain, answer), (tuned, _)) = &runs[RUNS / 2];
        let times = format!("{:.0} | {:.0} | {:.1}", plain * 1e3, tuned * 1e3, plain / tuned);
        println!("| {name} | {puzzle} | {answer} | {times} |");
    }
}
