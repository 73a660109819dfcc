//! Roads as straight segments between numbered vertices, while they are being joined.

use std::collections::HashMap;

use geo::{Coord, Line};

use crate::geometry::shapes::share_along;
use crate::ground::roads::cars::Driving;
use crate::ground::roads::layer::Road;
use crate::ground::roads::lines::RoadLine;
use crate::ground::roads::tags::Height;
use crate::support::lists::Lists;

/// Points that round to the same multiple of this many meters are one.
pub(super) const SAME_PLACE: f64 = 1e-3;

pub(super) struct Mesh<'a> {
    pub vertices: Vec<Coord>,
    /// No two have the same ends.
    pub segments: Vec<Segment>,
    known: HashMap<Key, usize>,
    roads: &'a [Road],
}

#[derive(Clone)]
pub(super) struct Segment {
    pub ends: [usize; 2],
    pub height: Height,
    /// A segment across a gap has that of the road that it extends.
    pub feature: u32,
    /// The other features that list the same segment.
    pub twins: Vec<u32>,
    /// From its first end to its second.
    pub driving: Option<Driving>,
}

/// A vertex that is to lie on a segment.
pub(super) struct Join {
    pub segment: usize,
    pub vertex: usize,
}

/// What makes two vertices one.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Place([i64; 2]),
    Node(i64),
    /// A place on a line between two nodes.
    Between([i64; 2], [i64; 2]),
}

fn rounded(point: Coord) -> [i64; 2] {
    [point.x, point.y].map(|at| (at / SAME_PLACE).round() as i64)
}

impl<'a> Mesh<'a> {
    /// Lines are joined where they share a node, or without nodes where they share a vertex.
    pub fn new<'l>(lines: impl Iterator<Item = &'l RoadLine>, roads: &'a [Road]) -> Self {
        let mut mesh =
            Self { vertices: Vec::new(), segments: Vec::new(), known: HashMap::new(), roads };
        for line in lines {
            let last = line.points.len() - 1;
            let mut previous = None;
            for (index, &point) in line.points.iter().enumerate() {
                let key = match line.nodes {
                    None => Key::Place(rounded(point)),
                    Some([first, _]) if index == 0 => Key::Node(first),
                    Some([_, end]) if index == last => Key::Node(end),
                    Some([a, b]) => Key::Between([a.min(b), a.max(b)], rounded(point)),
                };
                let vertex = mesh.vertex(key, point);
                if let Some(start) = previous.replace(vertex) {
                    mesh.add_segment([start, vertex], line.height, line.feature);
                }
            }
        }
        mesh.merge_twins();
        mesh
    }

    fn vertex(&mut self, key: Key, point: Coord) -> usize {
        *self.known.entry(key).or_insert_with(|| {
            self.vertices.push(point);
            self.vertices.len() - 1
        })
    }

    /// The vertex at a point, which is added if there is none.
    pub fn vertex_at(&mut self, point: Coord) -> usize {
        self.vertex(Key::Place(rounded(point)), point)
    }

    pub fn add_segment(&mut self, ends: [usize; 2], height: Height, feature: u32) {
        if ends[0] != ends[1] {
            let driving = self.roads[feature as usize].driving;
            self.segments.push(Segment { ends, height, feature, twins: Vec::new(), driving });
        }
    }

    pub fn line(&self, segment: usize) -> Line {
        let [start, end] = self.segments[segment].ends;
        Line::new(self.vertices[start], self.vertices[end])
    }

    /// For each vertex, the segments that end there.
    pub fn incident(&self) -> Lists<usize> {
        let numbered = self.segments.iter().enumerate();
        let ends = numbered.flat_map(|(index, segment)| segment.ends.map(|end| (end, index)));
        Lists::new(self.vertices.len(), ends)
    }

    /// Splits segments at the vertices that are to lie on them.
    pub fn split(&mut self, joins: &[Join]) {
        let count = self.segments.len();
        let on_segments = Lists::new(count, joins.iter().map(|join| (join.segment, join.vertex)));
        for index in (0..count).filter(|&index| !on_segments[index].is_empty()) {
            let line = self.line(index);
            let whole = self.segments[index].clone();
            let share = |vertex: usize| share_along(line, self.vertices[vertex]);
            let mut stops = on_segments[index].to_vec();
            stops.retain(|vertex| !whole.ends.contains(vertex));
            stops.sort_by(|&a, &b| share(a).total_cmp(&share(b)).then(a.cmp(&b)));
            stops.dedup();
            stops.push(whole.ends[1]);
            self.segments[index].ends[1] = stops[0];
            for &ends in stops.array_windows() {
                self.segments.push(Segment { ends, ..whole.clone() });
            }
        }
        self.merge_twins();
    }

    /// A segment that is listed twice is one. The faster road gives it its kind, or else the first.
    fn merge_twins(&mut self) {
        let unordered = |segment: &Segment| {
            let [a, b] = segment.ends;
            [a.min(b), a.max(b)]
        };
        let roads = self.roads;
        let merit = |segment: &Segment| {
            (roads[segment.feature as usize].factor, segment.height.is_deck, !segment.feature)
        };
        self.segments.sort_by_key(unordered);
        self.segments.dedup_by(|next, kept| {
            if unordered(next) != unordered(kept) {
                return false;
            }
            if merit(next) > merit(kept) {
                std::mem::swap(next, kept);
            }
            let other = next.driving_from(kept.ends[0]);
            kept.driving = kept.driving.into_iter().chain(other).reduce(Driving::with_twin);
            kept.twins.push(next.feature);
            kept.twins.append(&mut next.twins);
            true
        });
        for segment in self.segments.iter_mut().filter(|segment| !segment.twins.is_empty()) {
            segment.twins.retain(|&twin| twin != segment.feature);
            segment.twins.sort_unstable();
            segment.twins.dedup();
        }
    }
}

impl Segment {
    /// As seen from one of its ends.
    pub fn driving_from(&self, vertex: usize) -> Option<Driving> {
        self.driving.map(|own| if vertex == self.ends[0] { own } else { own.reversed() })
    }

    pub fn other_end(&self, vertex: usize) -> usize {
        if vertex == self.ends[0] { self.ends[1] } else { self.ends[0] }
    }
}
