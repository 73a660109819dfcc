//! What people call the puzzles.

use sandtide::Engine;
use sandtide_puzzles::judge::Judge;
use sandtide_puzzles::{Error, Puzzle};

#[test]
fn a_puzzle_is_found_by_its_number_its_address_or_its_title() {
    for (judge, names) in [
        ("hedgehog", &["3055", "boj3055", "BOJ 3055", "백준 3055번", "탈출", "boj.kr/3055"][..]),
        (
            "sandcastle",
            &["모래성", "https://www.acmicpc.net/problem/10711", "acmicpc.net/problem/10711/"],
        ),
        (
            "oranges",
            &["994", "lc994", "https://leetcode.com/problems/rotting-oranges/description/?a=b"],
        ),
        ("spreading-fire", &["spreading_fire", "leetcode.cn/problems/escape-the-spreading-fire"]),
        ("maze-fire", &["불!", "4179", "maze-fire"]),
        ("uva-11624", &["11624", "UVa11624", "https://onlinejudge.org/external/116/11624.pdf"]),
        ("building-fire", &["불"]),
        ("monsters", &["https://cses.fi/problemset/task/1194"]),
        ("paper-rolls", &["https://adventofcode.com/2025/day/4#part2"]),
        ("cheese-two-sides", &["2638"]),
        ("swan-lake", &["백조의 호수", "백조의호수"]),
    ] {
        for name in names {
            assert_eq!(
                Judge::named(name, Engine::default()).map(|judge| judge.name()),
                Ok(judge),
                "{name}"
            );
        }
    }
    for puzzle in Puzzle::all() {
        for name in puzzle.aliases().iter().chain([&puzzle.name()]) {
            assert_eq!(Puzzle::named(name).unwrap().name(), puzzle.name());
        }
    }
}

#[test]
fn another_problem_is_not_taken_for_one_of_these() {
    for name in [
        "",
        "4",
        "boj-994",
        "leetcode-3055",
        "30550",
        "https://www.acmicpc.net/problem/1194",
        "example.com/3055",
    ] {
        assert_eq!(Puzzle::named(name).unwrap_err(), Error::UnknownPuzzle(name.into()));
    }
    let error = Puzzle::named("치즈").unwrap_err().to_string();
    assert!(error.contains("cheese (boj-2636) or cheese-two-sides (boj-2638)"), "{error}");
}
