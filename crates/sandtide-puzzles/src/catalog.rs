//! The ten puzzles.

use sandtide::unit::Outside;

use crate::limits::{Guarantee, Limits};
use crate::puzzle::Role::{Den, Floor, Hazard, Sand, Start, Wall};
use crate::puzzle::{Cases, Exit, Frame, Puzzle, Question, Symbol, Wording};

pub(crate) fn names() -> String {
    PUZZLES.each_ref().map(Puzzle::name).join(", ")
}

pub(crate) static PUZZLES: [Puzzle; 10] = [
    Puzzle {
        name: "sandcastle",
        aliases: &["boj-10711"],
        asks: "In how many waves does part of the castle fall?",
        cases: Cases::One,
        frame: Frame::RowsCols,
        symbols: &[
            Symbol(".", Sand(0), "empty"),
            Symbol("1", Sand(1), "sand"),
            Symbol("2", Sand(2), "sand"),
            Symbol("3", Sand(3), "sand"),
            Symbol("4", Sand(4), "sand"),
            Symbol("5", Sand(5), "sand"),
            Symbol("6", Sand(6), "sand"),
            Symbol("7", Sand(7), "sand"),
            Symbol("8", Sand(8), "sand"),
            Symbol("9", Sand(9), "sand"),
        ],
        question: Question::Waves,
        wording: Wording::front("wave"),
        limits: Limits { guarantee: Guarantee::EmptyBorder, ..Limits::sides(2, 1000) },
    },
    Puzzle {
        name: "hedgehog",
        aliases: &["boj-3055"],
        asks: "How soon can the hedgehog reach its den, ahead of the flood?",
        cases: Cases::One,
        frame: Frame::RowsCols,
        symbols: &[
            Symbol(".", Floor, "floor"),
            Symbol("X", Wall, "rock"),
            Symbol("*", Hazard, "water"),
            Symbol("S", Start, "start"),
            Symbol("D", Den, "den"),
        ],
        question: Question::Arrival { exit: Exit::Den, trapped: "KAKTUS" },
        wording: Wording::chase("hedgehog", "water"),
        limits: Limits::sides(1, 50),
    },
    Puzzle {
        name: "tomatoes",
        aliases: &["boj-7576"],
        asks: "After how many days is every tomato ripe?",
        cases: Cases::One,
        frame: Frame::ColsRows,
        symbols: &[
            Symbol("1", Hazard, "ripe"),
            Symbol("0", Floor, "unripe"),
            Symbol("-1", Wall, "wall"),
        ],
        question: Question::Coverage { never: "-1" },
        wording: Wording::front("day"),
        limits: Limits { guarantee: Guarantee::NotAllWalls, ..Limits::sides(2, 1000) },
    },
    Puzzle {
        name: "oranges",
        aliases: &["leetcode-994"],
        asks: "After how many minutes is every orange rotten?",
        cases: Cases::One,
        frame: Frame::Json,
        symbols: &[
            Symbol("2", Hazard, "rotten"),
            Symbol("1", Floor, "fresh"),
            Symbol("0", Wall, "wall"),
        ],
        question: Question::Coverage { never: "-1" },
        wording: Wording::front("minute"),
        limits: Limits::sides(1, 10),
    },
    Puzzle {
        name: "paper-rolls",
        aliases: &["aoc-2025-4"],
        asks: "How many rolls with under four neighbors can be removed at once, and in the end?",
        cases: Cases::One,
        frame: Frame::Bare,
        symbols: &[Symbol("@", Sand(5), "roll"), Symbol(".", Sand(0), "empty")],
        question: Question::Fallen(Outside::Empty),
        wording: Wording::front("wave"),
        limits: Limits { seconds: 2, is_timed: false, ..Limits::sides(1, 140) },
    },
    Puzzle {
        name: "maze-fire",
        aliases: &["boj-4179", "uva-11624"],
        asks: "How soon can the runner step out of the burning maze?",
        cases: Cases::MaybeCounted,
        frame: Frame::RowsCols,
        symbols: &[
            Symbol(".", Floor, "floor"),
            Symbol("#", Wall, "wall"),
            Symbol("F", Hazard, "fire"),
            Symbol("J", Start, "start"),
        ],
        question: Question::Arrival { exit: Exit::OffGrid, trapped: "IMPOSSIBLE" },
        wording: Wording::chase("runner", "fire"),
        limits: Limits { counted_as: Some("uva-11624"), ..Limits::sides(1, 1000) },
    },
    Puzzle {
        name: "building-fire",
        aliases: &["boj-5427"],
        asks: "How soon can the runner step out of the burning building?",
        cases: Cases::Counted,
        frame: Frame::ColsRows,
        symbols: &[
            Symbol(".", Floor, "floor"),
            Symbol("#", Wall, "wall"),
            Symbol("*", Hazard, "fire"),
            Symbol("@", Start, "start"),
        ],
        question: Question::Arrival { exit: Exit::OffGrid, trapped: "IMPOSSIBLE" },
        wording: Wording::chase("runner", "fire"),
        limits: Limits { seconds: 2, ..Limits::sides(1, 1000) },
    },
    Puzzle {
        name: "monsters",
        aliases: &["cses-1194"],
        asks: "By which moves can you reach the border, whatever the monsters do?",
        cases: Cases::One,
        frame: Frame::RowsCols,
        symbols: &[
            Symbol(".", Floor, "floor"),
            Symbol("#", Wall, "wall"),
            Symbol("M", Hazard, "monster"),
            Symbol("A", Start, "start"),
        ],
        question: Question::Moves { exit: Exit::Border },
        wording: Wording::chase("runner", "monsters"),
        limits: Limits::sides(1, 1000),
    },
    Puzzle {
        name: "mecho",
        aliases: &["ioi-2009-mecho"],
        asks: "How long can the bear keep eating, and still get home ahead of the bees?",
        cases: Cases::One,
        frame: Frame::SideSpeed,
        symbols: &[
            Symbol("G", Floor, "grass"),
            Symbol("T", Wall, "tree"),
            Symbol("H", Hazard, "hive"),
            Symbol("M", Start, "start"),
            Symbol("D", Den, "home"),
        ],
        question: Question::Wait { exit: Exit::Den, trapped: "-1", unlimited: "inf" },
        wording: Wording::chase("bear", "bees"),
        limits: Limits {
            seconds: 2,
            speed: 1000,
            guarantee: Guarantee::Connected,
            ..Limits::sides(2, 800)
        },
    },
    Puzzle {
        name: "spreading-fire",
        aliases: &["leetcode-2258"],
        asks: "How long can you wait at the top left, and still reach the bottom right?",
        cases: Cases::One,
        frame: Frame::Json,
        symbols: &[
            Symbol("0", Floor, "grass"),
            Symbol("1", Hazard, "fire"),
            Symbol("2", Wall, "wall"),
        ],
        question: Question::Wait { exit: Exit::FarCorner, trapped: "-1", unlimited: "1000000000" },
        wording: Wording::chase("runner", "fire"),
        limits: Limits {
            cells: 20_000,
            guarantee: Guarantee::OpenCorners,
            ..Limits::sides(2, 300)
        },
    },
];
