//! A layer's roads as lines in the plane, and how far the layer says where they meet.

use geo::{Coord, Line};
use sandtide_geo::{Features, Part};

use crate::geometry::shapes::{at_share, length_of};
use crate::ground::layout::Layout;
use crate::ground::roads::overture::Overture;
use crate::ground::roads::tags::{Height, TagColumns};
use crate::note::Note;

pub(crate) struct Lines {
    pub items: Vec<RoadLine>,
    /// Whether the source's lines meet only at their nodes. Otherwise they were drawn, and meet where they seem to.
    pub has_topology: bool,
}

pub(crate) struct RoadLine {
    pub points: Vec<Coord>,
    pub height: Height,
    /// Its position in the layer.
    pub feature: u32,
    /// The source's own numbers for the nodes at its ends. It meets no other line between those.
    pub nodes: Option<[i64; 2]>,
}

impl Lines {
    pub fn new(features: &Features, layout: &Layout, notes: &mut Vec<Note>) -> Self {
        let columns = TagColumns::new(&features.attributes);
        let overture = Overture::new(&features.attributes);
        let mut items = Vec::new();
        let mut without_lines = Vec::new();
        let mut nodes = features.end_nodes().iter().copied();
        for (feature, parts) in features.iter().enumerate() {
            let first = items.len();
            for part in parts {
                let nodes = nodes.next();
                let Part::Line(line) = layout.part_in_plane(part) else { continue };
                let height = columns.height(feature);
                let line = RoadLine { points: line.0, height, feature: feature as u32, nodes };
                match &overture {
                    Some(overture) => items.extend(line.split(&overture.heights(feature))),
                    None => items.push(line),
                }
            }
            if items.len() == first {
                without_lines.push(feature);
            }
        }
        features.note_left_out(without_lines, notes);
        let has_topology = !features.end_nodes().is_empty()
            || columns.is_export
            || overture.is_some_and(|overture| overture.has_connectors);
        Self { items, has_topology }
    }
}

impl RoadLine {
    pub fn segments(&self) -> impl Iterator<Item = Line> {
        self.points.array_windows().map(|&[start, end]| Line::new(start, end))
    }

    /// A line for each of the `parts`, which come with the shares at which they end.
    fn split(&self, parts: &[(f64, Height)]) -> Vec<Self> {
        /// Shares are rounded, so one this near to a vertex means that vertex, in meters.
        const NEAR: f64 = 0.05;
        let whole: f64 = self.segments().map(length_of).sum();
        let begun = |start, height| Self { points: vec![start], height, ..*self };
        let mut lines = vec![begun(self.points[0], parts[0].1)];
        let mut changes =
            parts.array_windows().map(|[ending, next]| (ending.0 * whole, next.1)).peekable();
        let mut before = 0.0;
        for segment in self.segments() {
            let length = length_of(segment);
            while let Some((meters, height)) =
                changes.next_if(|change| change.0 < before + length - NEAR)
            {
                let offset = meters - before;
                let point = at_share(segment, if offset < NEAR { 0.0 } else { offset / length });
                lines.last_mut().expect("there is a first").points.push(point);
                lines.push(begun(point, height));
            }
            lines.last_mut().expect("there is a first").points.push(segment.end);
            before += length;
        }
        lines
    }
}
