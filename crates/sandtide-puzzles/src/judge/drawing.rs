//! Changing an input by hand. Whatever is drawn can be read again.

use sandtide::{Cell, Grid, Shape};
use sandtide_text::word;

use super::{Judge, Sample};
use crate::puzzle::{Question, Role, Symbol};
use crate::{Error, Look, Result};

/// A symbol that can be drawn.
#[derive(Clone, Copy, Debug)]
pub struct Brush {
    /// As an input has it.
    pub spelling: &'static str,
    /// What the story calls it.
    pub meaning: &'static str,
    /// How it looks before anything has happened.
    pub look: Look,
}

impl Judge {
    /// The puzzle's symbols.
    pub fn brushes(&self) -> Vec<Brush> {
        let brush = |&Symbol(spelling, role, meaning): &Symbol| Brush {
            spelling,
            meaning: word(meaning),
            look: self.look_of(role),
        };
        self.puzzle.symbols.iter().map(brush).collect()
    }

    pub(super) fn look_of(&self, role: Role) -> Look {
        match (role, self.puzzle.question) {
            (Role::Floor, _) => Look::Floor,
            (Role::Wall, _) => Look::Wall,
            (Role::Hazard | Role::Sand(0), _) => Look::Taken,
            (Role::Start, _) => Look::Walker,
            (Role::Den, _) => Look::Exit,
            (Role::Sand(_), Question::Melting { .. } | Question::Meeting) => Look::Solid,
            (Role::Sand(strength), _) => Look::Given { strength, is_falling: false },
        }
    }

    /// Draws one cell of a case, counted from 0. A start or a den is moved there, and is never drawn over.
    pub fn draw(&self, sample: &mut Sample, case: usize, cell: Cell, brush: usize) {
        let (Some(sketch), Some(&Symbol(_, role, _))) =
            (sample.cases.get_mut(case), self.puzzle.symbols.get(brush))
        else {
            return;
        };
        if !sketch.shape().contains(cell) || self.is_mark(sketch.cells[cell]) {
            return;
        }
        let distance = |from: &Cell| from.row.abs_diff(cell.row) + from.col.abs_diff(cell.col);
        if let Some(left) = sketch.all(role).filter(|_| self.is_mark(role)).min_by_key(distance) {
            sketch.cells[left] = self.blank();
        }
        sketch.cells[cell] = role;
    }

    /// Cuts or pads a case at its bottom and right. A start or a den that is cut off takes the last free cell.
    pub fn resize(&self, sample: &mut Sample, case: usize, shape: Shape) -> Result<()> {
        let Some(sketch) = sample.cases.get_mut(case) else { return Ok(()) };
        let old = sketch.shape();
        let kept = |cell| if old.contains(cell) { sketch.cells[cell] } else { self.blank() };
        let mut cells = Grid::from_fn(shape, kept)?;
        let cut_off = old.cells().filter(|&cell| !shape.contains(cell));
        for mark in cut_off.map(|cell| sketch.cells[cell]).filter(|&role| self.is_mark(role)) {
            let free = cells.values_mut().iter_mut().rfind(|role| !self.is_mark(**role));
            let noun = self.puzzle.noun(mark);
            *free.ok_or_else(|| Error::Recipe(format!("{shape} has no room for the {noun}")))? =
                mark;
        }
        sketch.cells = cells;
        Ok(())
    }

    fn is_mark(&self, role: Role) -> bool {
        self.puzzle.marks_of(role) > 0
    }

    fn blank(&self) -> Role {
        if self.puzzle.symbol_for(Role::Floor).is_some() { Role::Floor } else { Role::Sand(0) }
    }
}
