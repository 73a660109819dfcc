//! The puzzles: making, drawing and showing an input.

use sandtide::{Cell, Engine, Shape};
use sandtide_draw::replay::{Style, color_of};
use sandtide_puzzles::judge::{Judge, Kind, Mistake};
use sandtide_puzzles::{Detail, Look, Puzzle, Replay};
use sandtide_text::{say, word};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::board::{Beat, Story};
use crate::refusal::{Refusal, Result};

/// The largest input of any judge. Larger ones are answered, but not drawn.
const MOST_DRAWN: usize = 1500 * 1500;

fn judge(name: &str) -> Result<Judge> {
    Ok(Judge::named(name, Engine::default())?)
}

fn mistake(judge: &Judge, name: &str) -> Result<Mistake> {
    let found = judge.mistakes().into_iter().find(|mistake| mistake.name() == name);
    found.ok_or_else(|| Refusal::new(format!("{} has no known mistake `{name}`", judge.name())))
}

pub fn puzzles() -> Result<Value> {
    let describe = |puzzle: &Puzzle| {
        let judge = judge(puzzle.name())?;
        let brushes = judge.brushes().into_iter().map(|brush| {
            json!({ "spelling": brush.spelling, "meaning": brush.meaning, "color": color_of(brush.look) })
        });
        let mistakes = judge.mistakes().into_iter().map(|mistake| {
            json!({ "name": mistake.name(), "clause": mistake.clause(puzzle), "cure": mistake.cure(puzzle) })
        });
        let kinds = judge.kinds().map(|kind| json!([kind.name(), word(kind.name())]));
        Ok(json!({
            "name": puzzle.name(), "aliases": puzzle.aliases(), "question": puzzle.question(),
            "format": puzzle.input_format(), "method": puzzle.method(), "isSquare": judge.is_square(),
            "nouns": Value::from_iter(puzzle.nouns()),
            "brushes": Value::from_iter(brushes), "mistakes": Value::from_iter(mistakes),
            "kinds": Value::from_iter(kinds),
        }))
    };
    Puzzle::all().iter().map(describe).collect()
}

/// Every kind is made small enough to read.
pub fn generate(puzzle: &str, kind: &str, seed: u64) -> Result<Value> {
    let judge = judge(puzzle)?;
    let kind = judge.kinds().find(|known| known.name() == kind).unwrap_or(Kind::Random);
    Ok(judge.text(&judge.generate(judge.recipe_within(12, kind, seed))?).into())
}

/// The smallest input that shows a mistake, and the case, from 0, in which it does.
pub fn lesson(puzzle: &str, name: &str) -> Result<Value> {
    let judge = judge(puzzle)?;
    let mistake = mistake(&judge, name)?;
    let sample = judge.smallest_showing(mistake)?;
    let sample = sample.ok_or_else(|| Refusal::new("no small input shows this mistake"))?;
    let case = judge.compare(mistake, &sample, 0)?.and_then(|both| {
        both.right.answers.iter().zip(&both.wrong.answers).position(|(right, wrong)| right != wrong)
    });
    Ok(json!({ "input": judge.text(&sample), "case": case.unwrap_or(0) }))
}

#[derive(Deserialize)]
pub struct Edit {
    puzzle: String,
    input: String,
    case: usize,
    change: Change,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Change {
    Draw { cells: Vec<(usize, usize)>, brush: usize },
    Resize { rows: usize, cols: usize },
}

impl Edit {
    pub fn apply(self) -> Result<Value> {
        let judge = judge(&self.puzzle)?;
        let mut sample = judge.read(self.input.as_bytes())?;
        match self.change {
            Change::Draw { cells, brush } => {
                for cell in cells {
                    judge.draw(&mut sample, self.case, Cell::from(cell), brush);
                }
            }
            Change::Resize { rows, cols } => {
                judge.resize(&mut sample, self.case, Shape::new(rows, cols)?)?;
            }
        }
        Ok(judge.text(&sample).into())
    }
}

#[derive(Deserialize)]
pub struct Show {
    puzzle: String,
    input: String,
    case: usize,
    mistake: Option<String>,
    /// Whether a rescan runs beside the queue.
    rescan: bool,
    /// Without one, the beat at which the mistake first shows.
    beat: Option<u32>,
}

impl Show {
    pub fn view(self) -> Result<Value> {
        let (judge, engine) = (judge(&self.puzzle)?, &Engine::default());
        let (puzzle, input) = (judge.puzzle(), self.input.as_bytes());
        let solution = puzzle.solve(input, Detail::Answer, engine)?;
        let case = self.case.min(solution.cases.len().saturating_sub(1));
        let mut view = json!({
            "puzzle": puzzle.name(), "answer": solution.output().trim_end(),
            "case": case, "cases": solution.cases.len(), "picture": null,
        });
        if solution.cases.get(case).is_some_and(|own| own.shape.cell_count() <= MOST_DRAWN) {
            let replay = puzzle.replay(input, case + 1, engine)?;
            view["picture"] = self.picture(&judge, &replay, case)?;
        }
        Ok(view)
    }

    fn picture(&self, judge: &Judge, replay: &Replay, case: usize) -> Result<Value> {
        let compare = |name: &String| -> Result<_> {
            Ok(judge.compare(mistake(judge, name)?, &judge.read(self.input.as_bytes())?, case)?)
        };
        let both = self.mistake.as_ref().map(compare).transpose()?.flatten();
        let (stories, last_step) = match &both {
            Some(both) => (Story::of_comparison(replay, both).into(), both.last_step()),
            None => (vec![Story::of_replay(replay)?], replay.last_step()),
        };
        let last = Beat::answer(last_step).number;
        let beats = (0..=last).map(|number| Beat::new(number, last_step));
        let parting = both.as_ref().and_then(|both| both.parts_at()).map(|step| {
            let mut in_step = beats.skip((2 * step as usize).saturating_sub(1));
            in_step.find(|&beat| stories[1].differs_from(&stories[0], beat))
        });
        let usual =
            if both.is_some() { parting.flatten().map_or(last, |beat| beat.number) } else { 0 };
        let beat = Beat::new(self.beat.unwrap_or(usual).min(last), last_step);

        let key = |(look, meaning): (Look, String)| {
            let counts = matches!(look, Look::Sand(_)) && replay.puzzle().method() == "erode";
            let meaning = match look {
                Look::Sand(_) if both.is_some() => say!("as given"),
                _ if counts => say!("empty neighbors / strength"),
                _ => meaning,
            };
            json!({ "color": Style::of(replay, look).ground, "meaning": meaning })
        };
        let is_drawn = |(look, _): &(Look, String)| {
            both.is_none()
                || !matches!(look, Look::Trail | Look::Caught | Look::Falling | Look::Hole)
        };
        let position = |cell: &Cell| [cell.row, cell.col];
        let boards =
            stories.iter().map(|story| story.board(beat, both.as_ref().map(|_| &stories[..])));
        let effort = (self.rescan && both.is_none()).then(|| effort(replay, beat)).transpose()?;
        Ok(json!({
            "beat": beat, "lastBeat": last, "boards": Value::from_iter(boards),
            "levels": stories[stories.len() - 1].levels(beat),
            "legend": Value::from_iter(replay.legend().into_iter().filter(is_drawn).map(key)),
            "route": Value::from_iter(replay.route().iter().map(position).map(Vec::from)),
            "ties": Value::from_iter(stories[0].ties(beat).iter().map(position).map(Vec::from)),
            "effort": effort,
            "verdict": replay.verdict(),
            "lesson": both.as_ref().map(|both| json!({
                "right": both.right.answers, "wrong": both.wrong.answers, "parting": parting.flatten(),
            })),
        }))
    }
}

/// How many cells a queue and a rescan have looked at so far.
fn effort(replay: &Replay, beat: Beat) -> Result<[u64; 2]> {
    let looks = replay.effort(beat.steps_begun())?;
    Ok(looks.map(|counts| counts.values().iter().copied().map(u64::from).sum()))
}
