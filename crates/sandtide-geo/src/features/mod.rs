//! Points, lines and polygons, with their attributes.

mod attributes;
mod part;
mod reproject;

use std::ops::Range;

use geo::{Coord, Geometry, LineString};
use sandtide::Cell;

pub use attributes::{Attributes, Column, column_key, is_name_column, unit_in_heading};
pub use part::Part;

use crate::{Crs, Error, Frame, Note, Notes, Result, burn};

/// A vector layer. Features keep their numbers, so one that is left out stays, with no parts.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// What messages call it.
    pub name: String,
    /// The system of its coordinates.
    pub crs: Option<Crs>,
    /// A row for each feature.
    pub attributes: Attributes,
    parts: Vec<Part>,
    /// Where each feature's parts end.
    ends: Vec<usize>,
    /// Empty, or one for each part.
    end_nodes: Vec<[i64; 2]>,
    /// Where the first point would be if its coordinates had been given in the other order.
    first_if_swapped: Option<Coord>,
}

/// Whether a polygon marks the cells that its outline touches, besides those whose centers it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// Only if it holds no center, so that a small one does not vanish.
    IfNeeded,
    /// So that a thin one has no gaps.
    Always,
}

impl Features {
    /// A layer of one point.
    pub fn point(name: String, point: Coord, crs: Option<Crs>) -> Self {
        Self { name, crs, parts: vec![Part::Point(point)], ends: vec![1], ..Self::default() }
    }

    /// Adds a feature.
    pub fn push(&mut self, geometry: Option<Geometry>) {
        if let Some(geometry) = geometry {
            Part::split(geometry, &mut self.parts);
        }
        self.ends.push(self.parts.len());
    }

    /// How many features there are.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The parts of all features.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The parts of each feature.
    pub fn iter(&self) -> impl Iterator<Item = &[Part]> + Clone {
        (0..self.count()).map(|index| self.parts_of(index))
    }

    /// The parts of one feature.
    pub fn parts_of(&self, index: usize) -> &[Part] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.parts[start..self.ends[index]]
    }

    /// A feature's name: the value in its column of names, or else its number from 1.
    pub fn name_of(&self, index: usize) -> String {
        let own = self.attributes.names().map(|names| names.get(index).trim());
        own.filter(|name| !name.is_empty()).map_or_else(|| (index + 1).to_string(), String::from)
    }

    /// A layer of one of its features.
    pub fn only(&self, index: usize, name: String) -> Self {
        let parts = self.parts_of(index).to_vec();
        Self { name, crs: self.crs.clone(), ends: vec![parts.len()], parts, ..Self::default() }
    }

    /// For each part, the source's own numbers for the nodes at its ends. It is empty if the source has none.
    pub fn end_nodes(&self) -> &[[i64; 2]] {
        &self.end_nodes
    }

    /// Gives every part those numbers.
    pub fn set_end_nodes(&mut self, end_nodes: Vec<[i64; 2]>) {
        assert_eq!(end_nodes.len(), self.parts.len());
        self.end_nodes = end_nodes;
    }

    /// In degrees, makes lines go on past ±180, where they would otherwise jump round the globe.
    pub fn take_short_way_round(&mut self) {
        let Some(turn) = self.crs.as_ref().and_then(Crs::full_turn) else { return };
        for part in &mut self.parts {
            let Part::Line(LineString(points)) = part else { continue };
            for index in 1..points.len() {
                let turns = ((points[index].x - points[index - 1].x) / turn).round();
                points[index].x -= turns * turn;
            }
        }
    }

    /// Leaves out the parts that are not wanted.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&mut Part) -> bool) {
        let mut kept = 0;
        let mut next = 0;
        for end in &mut self.ends {
            for index in next..*end {
                if is_wanted(&mut self.parts[index]) {
                    self.parts.swap(kept, index);
                    if !self.end_nodes.is_empty() {
                        self.end_nodes.swap(kept, index);
                    }
                    kept += 1;
                }
            }
            next = *end;
            *end = kept;
        }
        self.parts.truncate(kept);
        self.end_nodes.truncate(kept);
    }

    /// Leaves out the parts that are not `near` to `frame`. Fails if none is left.
    pub fn keep_near(&mut self, frame: &Frame, near: impl Fn(&Part) -> bool) -> Result<()> {
        if !self.parts.iter().any(&near) {
            return Err(self.off_the_grid(frame));
        }
        self.retain(|part| near(part));
        Ok(())
    }

    /// Calls `mark` with a row, the columns that a feature covers in it, and the feature's index. Features
    /// off the grid are left out with a warning, and at least one must be left.
    pub fn burn(
        &self,
        frame: &Frame,
        outline: Outline,
        notes: &mut dyn Notes,
        mut mark: impl FnMut(usize, Range<usize>, usize),
    ) -> Result<()> {
        let mut missed = Vec::new();
        for (index, parts) in self.iter().enumerate() {
            let mut is_marked = false;
            for part in parts.iter().flat_map(|part| part.on_every_turn(frame)) {
                let inside = match &part {
                    Part::Polygon(polygon) => burn::polygon(frame, polygon),
                    _ => Vec::new(),
                };
                let with_outline = outline == Outline::Always || inside.is_empty();
                let edges = part.edges().take_while(|_| with_outline);
                let touched =
                    edges.flat_map(|edge| burn::line(frame, edge.start.into(), edge.end.into()));
                let span = |cell: Cell| (cell.row, cell.col..cell.col + 1);
                for (row, cols) in inside.into_iter().chain(touched.map(span)) {
                    is_marked = true;
                    mark(row, cols, index);
                }
            }
            missed.extend((!is_marked).then_some(index));
        }
        if missed.len() == self.count() {
            return Err(self.off_the_grid(frame));
        }
        self.note_left_out(missed, notes);
        Ok(())
    }

    /// Warns of these features, if there are any.
    pub fn note_left_out(&self, indices: impl IntoIterator<Item = usize>, notes: &mut dyn Notes) {
        let mut indices = indices.into_iter();
        if let Some(first) = indices.next() {
            let layer = self.name.clone();
            let count = 1 + indices.count();
            let all = self.count();
            notes.add(Note::LeftOut { layer, count, all, first: first + 1 });
        }
    }

    /// The error for a layer of which nothing lies on `frame`.
    pub fn off_the_grid(&self, frame: &Frame) -> Error {
        Error::OffTheGrid {
            what: match self.count() {
                1 => self.name.clone(),
                _ => format!("{}: every feature, from the first", self.name),
            },
            at: self.parts.iter().flat_map(Part::points).next(),
            base: frame.clone().into(),
            fits_swapped: self.first_if_swapped.is_some_and(|point| frame.cell_at(point).is_some()),
        }
    }
}
