//! The work of a slow mistake beside that of a queue, on a grid small enough to print.

use std::collections::VecDeque;

use sandtide::{Cell, Connectivity, Grid, Shape};
use sandtide_text::say;

use super::Mistake;
use crate::Result;
use crate::judge::{Judge, Kind, Recipe};

const FIELD_SIDE: usize = 5;
const CORNER: Cell = Cell::new(0, 0);

/// A count for each cell, by the usual queue and with a mistake.
#[derive(Clone, Debug)]
pub struct Waste {
    /// What is counted.
    pub label: String,
    /// By the usual queue.
    pub by_queue: Grid<u32>,
    /// With the mistake.
    pub by_mistake: Grid<u32>,
    /// A sentence that sums both up.
    pub totals: String,
}

impl Judge {
    /// Runs a mistake that gives right answers too slowly, if this is one.
    pub fn waste(&self, mistake: Mistake) -> Result<Option<Waste>> {
        let shape = Shape::new(FIELD_SIDE, FIELD_SIDE)?;
        let mut by_queue = Grid::filled(shape, 1)?;
        let mut by_mistake = Grid::filled(shape, 0)?;
        let mut label = say!("How often each cell of an open field is entered, from the top left");
        match mistake {
            Mistake::MarksOnPop => enter_by_queue(&mut by_mistake, true),
            Mistake::NeverMarks => enter_by_queue(&mut by_mistake, false),
            Mistake::TriesEveryWay => enter_by_every_way(&mut by_mistake, &mut vec![CORNER]),
            Mistake::SearchPerSource => {
                label = say!("How often each cell of an open field is entered, from five sources");
                by_mistake = Grid::filled(shape, FIELD_SIDE as u32)?;
            }
            Mistake::SlowQueue => {
                label =
                    say!("How often each cell is put or moved in the queue, if all start in it");
                by_mistake =
                    Grid::from_fn(shape, |cell| (cell.row * FIELD_SIDE + cell.col + 1) as u32)?;
            }
            Mistake::DeepRecursion => {
                label = say!(
                    "How many calls deep each cell of an open field is entered, from the top left"
                );
                note_depth(&mut by_mistake, CORNER, 1);
                let totals = say!("A recursion goes as deep as the field has cells.");
                return Ok(Some(Waste { label, by_queue, by_mistake, totals }));
            }
            Mistake::RescansEveryWave => {
                let recipe = Recipe { kind: Kind::Slowest, rows: 7, cols: 7, seed: 0 };
                let input = self.text(&self.generate(recipe)?);
                let replay = self.puzzle.replay(input.as_bytes(), 1, &self.engine)?;
                label = say!("How often each cell of a small `slowest` input is looked at");
                [by_queue, by_mistake] = replay.effort(u32::MAX)?;
            }
            _ => return Ok(None),
        }
        let [few, many] =
            [&by_queue, &by_mistake].map(|counts| counts.values().iter().sum::<u32>());
        let totals = say!("That is {many} times in all, where a queue needs {few}.", many, few);
        Ok(Some(Waste { label, by_queue, by_mistake, totals }))
    }
}

/// Searches as far as the far corner. A cell is marked as it leaves the queue, or never.
fn enter_by_queue(entered: &mut Grid<u32>, marks: bool) {
    let shape = entered.shape();
    let mut marked = Vec::new();
    let mut queue = VecDeque::from([(CORNER, 0)]);
    while let Some((cell, steps)) = queue.pop_front() {
        entered[cell] += 1;
        marked.extend(marks.then_some(cell));
        let is_open = |next: &Cell| steps < 2 * (FIELD_SIDE - 1) && !marked.contains(next);
        queue.extend(
            shape.neighbors(cell, Connectivity::Four).filter(is_open).map(|next| (next, steps + 1)),
        );
    }
}

/// Takes back each mark on the way back, and so walks every way that never crosses itself.
fn enter_by_every_way(entered: &mut Grid<u32>, way: &mut Vec<Cell>) {
    let here = way[way.len() - 1];
    entered[here] += 1;
    for next in entered.shape().neighbors(here, Connectivity::Four) {
        if !way.contains(&next) {
            way.push(next);
            enter_by_every_way(entered, way);
            way.pop();
        }
    }
}

fn note_depth(depths: &mut Grid<u32>, cell: Cell, depth: u32) {
    depths[cell] = depth;
    for next in depths.shape().neighbors(cell, Connectivity::Four) {
        if depths[next] == 0 {
            note_depth(depths, next, depth + 1);
        }
    }
}
