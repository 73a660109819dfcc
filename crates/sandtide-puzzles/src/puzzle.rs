//! The terms in which a puzzle is described.

use sandtide::unit::Outside;
use sandtide_text::{say, word};

use crate::limits::Limits;

/// One contest problem: how its input is written, what it asks, and how it words the answer.
#[derive(Debug)]
pub struct Puzzle {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// What its judges call it.
    pub(crate) titles: &'static [&'static str],
    /// The function that LeetCode calls.
    pub(crate) function: Option<&'static str>,
    pub(crate) asks: &'static str,
    pub(crate) cases: Cases,
    pub(crate) frame: Frame,
    pub(crate) symbols: &'static [Symbol],
    pub(crate) question: Question,
    pub(crate) wording: Wording,
    pub(crate) limits: Limits,
}

/// The words in which a replay or a mistake is told, in English.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wording {
    /// The unit of time.
    pub tick: &'static str,
    pub walker: &'static str,
    /// What advances.
    pub hazard: &'static str,
    /// One cell that it starts from.
    pub source: &'static str,
    /// What the word for being trapped means, if it does not say so itself.
    pub gloss: Option<&'static str>,
}

impl Wording {
    pub const fn front(tick: &'static str, hazard: &'static str, source: &'static str) -> Self {
        Self { tick, walker: "", hazard, source, gloss: None }
    }

    pub const fn chase(walker: &'static str, hazard: &'static str, source: &'static str) -> Self {
        Self { walker, ..Self::front("minute", hazard, source) }
    }
}

/// How many grids an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cases {
    One,
    /// The first line says.
    Counted,
    /// The first line says, if it holds a single number.
    MaybeCounted,
}

/// How a grid's size is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    RowsCols,
    ColsRows,
    /// A square's side, and the walker's steps a minute.
    SideSpeed,
    /// There is no header: every line is a row.
    Bare,
    Json,
}

/// A cell as the input spells it, what it is to the engine, and what the story calls it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol(pub &'static str, pub Role, pub &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Floor,
    Wall,
    Hazard,
    Start,
    Den,
    /// Sand of this strength, or cheese or ice of this height. 0 is empty.
    Sand(u8),
}

impl Role {
    /// How many there are, with sand of up to 10.
    pub const COUNT: usize = 16;

    /// A different one for each, below [`COUNT`](Self::COUNT).
    pub fn number(self) -> usize {
        match self {
            Self::Floor => 0,
            Self::Wall => 1,
            Self::Hazard => 2,
            Self::Start => 3,
            Self::Den => 4,
            Self::Sand(height) => 5 + usize::from(height),
        }
    }

    pub fn height(self) -> u8 {
        if let Self::Sand(height) = self { height } else { 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    /// In how many waves does something fall?
    Waves,
    /// How many cells fall in the first wave, and how many in all?
    Fallen(Outside),
    /// When has the hazard taken all the floor?
    Coverage { never: &'static str },
    /// How soon is the walker out?
    Arrival { exit: Exit, trapped: &'static str },
    /// By which moves does the walker get out?
    Moves { exit: Exit },
    /// How long can the walker stay and still get out?
    Wait { exit: Exit, trapped: &'static str, unlimited: &'static str },
    /// When has all melted, if a cell needs so many sides on outside air? And how much melted last?
    Melting { sides: u8, counts_last: bool },
    /// When is what stands first in two pieces or more?
    Split,
    /// When does water first join the two starts?
    Meeting,
}

/// How the cells of a row are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Each is one character.
    Characters,
    /// By blanks. Each is a digit, which may follow a minus sign.
    SignedDigits,
    /// By blanks. Each is a digit, or 10.
    UpToTen,
}

/// Where the walk ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// In the den, which the hazard cannot enter.
    Den,
    /// On a border cell.
    Border,
    /// One step beyond a border cell.
    OffGrid,
    /// In the bottom right corner, coming from the top left. It burns, but a tie there wins.
    FarCorner,
}

impl Puzzle {
    /// The name that sandtide uses.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its names on the judges.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What it asks, in a sentence.
    pub fn question(&self) -> &'static str {
        word(self.asks)
    }

    /// How its input is written, in a line.
    pub fn input_format(&self) -> String {
        let legend = self.legend();
        let rows = match self.frame {
            Frame::Json => say!("a JSON list of rows of {legend}", legend),
            _ if self.has_spaced_numbers() => say!("rows of spaced numbers: {legend}", legend),
            _ => say!("rows of {legend}", legend),
        };
        let case = match self.frame.header() {
            Some(header) => say!("`{header}`, then {rows}", header, rows),
            None => rows,
        };
        match self.cases {
            Cases::One => case,
            Cases::Counted => say!("a case count, and for each case {case}", case),
            Cases::MaybeCounted => say!("an optional case count, and for each case {case}", case),
        }
    }

    /// What its answer looks like, in a line.
    pub fn output_format(&self) -> String {
        match self.question {
            Question::Waves => "the number of waves".into(),
            Question::Fallen(_) => "two lines: cells in the first wave, and in all waves".into(),
            Question::Coverage { never } => format!("the number of steps, or `{never}`"),
            Question::Arrival { trapped, .. } => format!("minutes, or `{trapped}`"),
            Question::Moves { .. } => "`NO`, or `YES`, the length, and a line of `UDLR`".into(),
            Question::Wait { trapped, unlimited, .. } => {
                format!("minutes, `{trapped}` if none will do, or `{unlimited}` if any will")
            }
            Question::Melting { counts_last: true, .. } => {
                "two lines: hours, and the cells that melt in the last".into()
            }
            Question::Melting { .. } => "hours".into(),
            Question::Split => "years, or `0` if it melts in one piece".into(),
            Question::Meeting => "days".into(),
        }
    }

    /// What its story calls each thing. The word is empty if it has no such thing.
    #[doc(hidden)]
    pub fn nouns(&self) -> [(&'static str, &'static str); 6] {
        [
            ("source", word(self.wording.source)),
            ("hazard", self.hazard()),
            ("walker", self.walker()),
            ("tick", word(self.wording.tick)),
            ("wall", self.noun(Role::Wall)),
            ("den", self.noun(Role::Den)),
        ]
    }

    /// A name that it shares with the puzzles that the same loop solves.
    #[doc(hidden)]
    pub fn method(&self) -> &'static str {
        match self.question {
            Question::Waves | Question::Fallen(_) => "erode",
            Question::Coverage { .. } => "spread",
            Question::Arrival { .. } | Question::Moves { .. } => "escape",
            Question::Wait { .. } => "wait",
            Question::Melting { .. } => "melt",
            Question::Split => "wear",
            Question::Meeting => "meet",
        }
    }

    /// The symbols and their meanings. A run with one meaning is shown by its ends.
    pub(crate) fn legend(&self) -> String {
        let runs = self.symbols.chunk_by(|a, b| a.2 == b.2).map(|run| match run {
            [Symbol(first, _, meaning), .., Symbol(last, ..)] => {
                format!("`{first}`-`{last}` {}", word(meaning))
            }
            _ => format!("`{}` {}", run[0].0, word(run[0].2)),
        });
        runs.collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn spacing(&self) -> Spacing {
        match self.question {
            Question::Melting { .. } | Question::Split => Spacing::UpToTen,
            _ if self.symbols.iter().any(|symbol| symbol.0.len() > 1) => Spacing::SignedDigits,
            _ => Spacing::Characters,
        }
    }

    pub(crate) fn has_spaced_numbers(&self) -> bool {
        self.spacing() != Spacing::Characters
    }

    /// How many cells of a grid have a role, if it is the start or the den. Otherwise 0.
    pub(crate) fn marks_of(&self, role: Role) -> usize {
        match (role, self.question) {
            (Role::Start, Question::Meeting) => 2,
            (Role::Start | Role::Den, _) => self.symbol_for(role).into_iter().count(),
            _ => 0,
        }
    }

    /// What a role is called.
    pub(crate) fn noun(&self, role: Role) -> &'static str {
        self.symbol_for(role).map_or("", |symbol| word(symbol.2))
    }

    pub(crate) fn hazard(&self) -> &'static str {
        word(self.wording.hazard)
    }

    pub(crate) fn walker(&self) -> &'static str {
        word(self.wording.walker)
    }

    pub(crate) fn symbol_for(&self, role: Role) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.1 == role)
    }
}

impl Frame {
    pub fn header(self) -> Option<&'static str> {
        match self {
            Self::RowsCols => Some(word("ROWS COLUMNS")),
            Self::ColsRows => Some(word("COLUMNS ROWS")),
            Self::SideSpeed => Some(word("SIDE SPEED")),
            Self::Bare | Self::Json => None,
        }
    }
}

impl Symbol {
    /// Marks the byte of a digit that follows a minus sign or a 1.
    pub const SECOND: u8 = 0x80;

    /// The one byte that stands for this symbol in a parsed row.
    pub fn byte(&self) -> u8 {
        match self.0.as_bytes() {
            [_, digit] => digit | Self::SECOND,
            spelling => spelling[0],
        }
    }
}

impl Question {
    pub fn exit(self) -> Option<Exit> {
        match self {
            Self::Arrival { exit, .. } | Self::Moves { exit } | Self::Wait { exit, .. } => {
                Some(exit)
            }
            _ => None,
        }
    }

    /// Whether it is asked of cheese or ice.
    pub fn is_thaw(self) -> bool {
        matches!(self, Self::Melting { .. } | Self::Split | Self::Meeting)
    }
}
