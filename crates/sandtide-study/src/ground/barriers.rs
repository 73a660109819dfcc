//! Ground that no one can enter, and water that no one crosses on the way to a road.

use std::ops::Range;

use geo::Line;
use sandtide_geo::{Outline, Part, Pixel, Region};

use crate::error::Result;
use crate::geometry::patch::Patch;
use crate::geometry::plane::Plane;
use crate::geometry::runs::{Runs, Span};
use crate::geometry::shapes::Shapes;
use crate::ground::layout::Layout;
use crate::note::{Distance, Note};

/// How far to look for the walkable ground that a barrier misses, in meters.
const FARTHEST_MISS: f64 = 500.0;

pub(crate) struct Barriers {
    /// Each feature, and each other place. Shapes and cells are numbered by their position here.
    pub items: Vec<Barrier>,
    /// The cells of the study's grid that they touch. They may overlap.
    pub cells: Vec<Span>,
    /// Each layer's name, and its part of `items`.
    layers: Vec<(String, Range<usize>)>,
    shapes: Shapes,
    patches: Vec<Patch>,
    pub water: Option<Patch>,
    plane: Plane,
}

pub(crate) enum Barrier {
    /// In pixel space.
    Parts(Vec<Part>),
    /// By its position among the patches.
    Cells(usize),
}

impl Barriers {
    /// On the grid, a barrier takes every cell that it touches. Otherwise it keeps its own shape or grid.
    pub fn new(regions: Vec<Region>, layout: &Layout, notes: &mut Vec<Note>) -> Result<Self> {
        let Layout { ref frame, plane, is_walked: on_grid, .. } = *layout;
        let mut items = Vec::new();
        let mut cells = Vec::new();
        let mut layers = Vec::new();
        let mut patches = Vec::new();
        for region in &regions {
            let first = items.len();
            if let Some(features) = region.features() {
                let in_pixels =
                    |parts: &[Part]| parts.iter().map(|part| part.in_pixels(frame)).collect();
                items.extend(features.iter().map(in_pixels).map(Barrier::Parts));
                features.burn(frame, Outline::Always, notes, |row, cols, index| {
                    cells.push(Span { row, cols, value: (first + index) as u32 })
                })?;
            } else {
                let own = region.marks().filter(|_| !on_grid).map_or(frame, |marks| &marks.frame);
                let mut spans = Vec::new();
                region.cells(own, Outline::Always, notes, |row, cols, _| {
                    spans.push(Span { row, cols, value: first as u32 })
                })?;
                let patch = Patch::new(Runs::new(own.shape, spans, &[]), own, frame, notes)?;
                cells.extend(patch.draw(patch.runs.spans()));
                items.push(Barrier::Cells(patches.len()));
                patches.push(patch);
            }
            layers.push((region.name().into(), first..items.len()));
        }
        if on_grid && !cells.is_empty() {
            patches.push(Patch::new(
                Runs::new(frame.shape, cells.clone(), &[]),
                frame,
                frame,
                notes,
            )?);
        }
        let parts = (0..).zip(&items).flat_map(|(number, item)| {
            item.parts().iter().map(move |part| (plane.part(part), number))
        });
        Ok(Self { shapes: Shapes::new(parts), items, cells, layers, patches, water: None, plane })
    }

    /// The numbers of the barriers at a position.
    pub fn at(&self, pixel: Pixel) -> impl Iterator<Item = u32> {
        self.shapes
            .at(self.plane.point(pixel))
            .chain(self.patches.iter().filter_map(move |patch| patch.at(pixel)))
    }

    pub fn cover(&self, pixel: Pixel) -> bool {
        self.at(pixel).next().is_some()
    }

    /// Adds the shares of a straight road at which it enters or leaves a barrier.
    pub fn cut(&self, from: Pixel, to: Pixel, cuts: &mut Vec<f64>) {
        self.shapes.cut(Line::new(self.plane.point(from), self.plane.point(to)), cuts);
        for patch in &self.patches {
            patch.cut(from, to, cuts);
        }
    }

    /// Whether one can walk straight from one position to another. Someone who starts in a barrier or in
    /// water may step out of it, but not through any more.
    pub fn allow(&self, from: Pixel, to: Pixel) -> bool {
        let enters =
            |patch: &Patch| patch.along(from, to).skip_while(|&inside| inside).any(|inside| inside);
        // A road along a shore may well end the walk in a cell of water.
        let wades = |water: &Patch| {
            let mut rest = water.along(from, to).skip_while(|&wet| wet).skip_while(|&wet| !wet);
            rest.nth(1).is_some()
        };
        !(self.patches.iter().any(enters)
            || self.water.as_ref().is_some_and(wades)
            || self.shapes.block(Line::new(self.plane.point(from), self.plane.point(to))))
    }

    /// Warns of those that `close` nothing. `meters_to_ground` measures from a position, within a limit.
    pub fn note_idle(
        &self,
        closes: &[bool],
        meters_to_ground: impl Fn(Pixel, f64) -> Option<f64>,
        notes: &mut Vec<Note>,
    ) {
        for (layer, numbers) in &self.layers {
            let idle: Vec<usize> = numbers
                .clone()
                .filter(|&number| !closes[number] && !self.items[number].is_empty())
                .collect();
            let Some(&first) = idle.first() else { continue };
            let mut nearest = first;
            let mut least = None;
            for &number in &idle {
                for pixel in self.outline(number) {
                    let meters = meters_to_ground(pixel, least.unwrap_or(FARTHEST_MISS));
                    if meters.is_some_and(|meters| least.is_none_or(|least| meters < least)) {
                        nearest = number;
                        least = meters;
                    }
                }
            }
            let layer = layer.clone();
            let distance = least.map_or(Distance::Beyond(FARTHEST_MISS), Distance::Meters);
            notes.push(match numbers.len() {
                1 => Note::IdleBarrier { layer, distance },
                all => Note::IdleBarriers {
                    layer,
                    count: idle.len(),
                    all,
                    number: nearest - numbers.start + 1,
                    distance,
                },
            });
        }
    }

    fn outline(&self, number: usize) -> Box<dyn Iterator<Item = Pixel> + '_> {
        match &self.items[number] {
            Barrier::Parts(parts) => Box::new(self.plane.outline(parts)),
            &Barrier::Cells(patch) => {
                Box::new(self.patches[patch].rim(self.patches[patch].runs.spans()))
            }
        }
    }
}

impl Barrier {
    pub fn parts(&self) -> &[Part] {
        match self {
            Self::Parts(parts) => parts,
            Self::Cells(_) => &[],
        }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Parts(parts) if parts.is_empty())
    }
}
