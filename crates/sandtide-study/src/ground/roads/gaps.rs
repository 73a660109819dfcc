//! Joining roads that were drawn, and so have no topology: where they cross, and across small gaps.

use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{Coord, Line};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::geometry::shapes::{around, distance_to, length_of, nearest_on};
use crate::ground::roads::lines::RoadLine;
use crate::ground::roads::mesh::{Join, Mesh, SAME_PLACE};
use crate::ground::roads::tags::Height;
use crate::support::lists::Lists;
use crate::support::sets::Sets;

/// A line that ends this near another, in meters, was meant to meet it.
const WIDEST_GAP: f64 = 10.0;
/// A road meets itself only where it has come round in a loop of this many meters.
const SHORTEST_LOOP: f64 = 4.0 * WIDEST_GAP;

type Index = RTree<GeomWithData<Line, usize>>;

fn index_of(lines: impl Iterator<Item = Line>) -> Index {
    RTree::bulk_load(
        lines.enumerate().map(|(number, line)| GeomWithData::new(line, number)).collect(),
    )
}

fn segments_of(mesh: &Mesh) -> Index {
    index_of((0..mesh.segments.len()).map(|segment| mesh.line(segment)))
}

/// Joins the segments of one level that touch or cross. O((n + k) log n) for n segments with k crossings.
pub(super) fn join_crossings(mesh: &mut Mesh) {
    let index = segments_of(mesh);
    let mut joins = Vec::new();
    for ours in 0..mesh.segments.len() {
        let level = mesh.segments[ours].height.level;
        for near in index.locate_in_envelope_intersecting(around(mesh.line(ours), SAME_PLACE)) {
            if near.data > ours && mesh.segments[near.data].height.level == level {
                join_pair(mesh, [ours, near.data], &mut joins);
            }
        }
    }
    mesh.split(&joins);
}

fn join_pair(mesh: &mut Mesh, [ours, theirs]: [usize; 2], joins: &mut Vec<Join>) {
    let mut do_touch = false;
    for (segment, other) in [(ours, theirs), (theirs, ours)] {
        for vertex in mesh.segments[other].ends {
            if mesh.segments[segment].ends.contains(&vertex) {
                do_touch = true;
            } else if distance_to(mesh.line(segment), mesh.vertices[vertex]) < SAME_PLACE {
                do_touch = true;
                joins.push(Join { segment, vertex });
            }
        }
    }
    if do_touch {
        return;
    }
    let meeting = line_intersection(mesh.line(ours), mesh.line(theirs));
    if let Some(LineIntersection::SinglePoint { intersection, .. }) = meeting {
        let vertex = mesh.vertex_at(intersection);
        joins.extend([ours, theirs].map(|segment| Join { segment, vertex }));
    }
}

/// Links each loose end to the roads near it. `left_out` are the lines that no one may use.
pub(super) fn close_gaps<'a>(mesh: &mut Mesh, left_out: impl Iterator<Item = &'a RoadLine>) {
    let incident = mesh.incident();
    let loose_ends = (0..mesh.vertices.len()).filter(|&vertex| incident[vertex].len() == 1);
    let loose_ends: Vec<usize> = loose_ends.collect();
    if loose_ends.is_empty() {
        return;
    }
    let surroundings = Surroundings {
        open: segments_of(mesh),
        closed: index_of(left_out.flat_map(RoadLine::segments)),
        ways: ways_of(mesh, &incident),
        incident,
    };
    let mut joins = Vec::new();
    for end in loose_ends {
        let loose = &mesh.segments[surroundings.incident[end][0]];
        let feature = loose.feature;
        let is_start = loose.ends[0] == end;
        for target in surroundings.targets(mesh, end) {
            let vertex = mesh.vertex_at(target.point);
            joins.push(Join { segment: target.segment, vertex });
            // It runs the same way as the road, which may be a one-way street.
            let ends = if is_start { [vertex, end] } else { [end, vertex] };
            mesh.add_segment(ends, Height::default(), feature);
        }
    }
    mesh.split(&joins);
}

/// For each segment, a number that it shares with all those up to the next junction each way. So how a
/// road is divided into features does not matter.
fn ways_of(mesh: &Mesh, incident: &Lists<usize>) -> Vec<usize> {
    let mut ways = Sets::new(mesh.segments.len());
    for vertex in 0..mesh.vertices.len() {
        if let [first, second] = incident[vertex] {
            ways.join(first, second);
        }
    }
    (0..mesh.segments.len()).map(|segment| ways.least_of(segment)).collect()
}

struct Surroundings {
    open: Index,
    closed: Index,
    ways: Vec<usize>,
    incident: Lists<usize>,
}

/// The nearest point of a segment to a loose end.
#[derive(Clone, Copy)]
struct Target {
    segment: usize,
    point: Coord,
    gap: f64,
}

impl Surroundings {
    /// The nearest point of each way within a gap of a loose end, unless another way lies between. A link
    /// past that one would stay open when it is closed.
    fn targets(&self, mesh: &Mesh, end: usize) -> Vec<Target> {
        let from = mesh.vertices[end];
        let behind = self.just_behind(mesh, end);
        let mut near = Vec::new();
        for found in self.open.locate_within_distance(from.into(), WIDEST_GAP.powi(2)) {
            let point = nearest_on(*found.geom(), from);
            let target =
                Target { segment: found.data, point, gap: length_of(Line::new(from, point)) };
            if !behind.contains(&found.data) && self.can_meet(mesh, end, target) {
                near.push(target);
            }
        }
        let way = |target: &Target| self.ways[target.segment];
        near.sort_by(|a, b| way(a).cmp(&way(b)).then(a.gap.total_cmp(&b.gap)));

        let closed = self.closed.locate_within_distance(from.into(), WIDEST_GAP.powi(2));
        let mut others: Vec<Line> = closed.map(|found| *found.geom()).collect();
        others.extend(near.iter().map(|target| mesh.line(target.segment)));
        near.dedup_by_key(|target| way(target));
        near.retain(|target| {
            let is_nearer = |other: Line, to| distance_to(other, to) < target.gap - SAME_PLACE;
            !others.iter().any(|&other| is_nearer(other, from) && is_nearer(other, target.point))
        });
        near
    }

    /// The segments that lead up to a loose end.
    fn just_behind(&self, mesh: &Mesh, end: usize) -> Vec<usize> {
        let mut segment = self.incident[end][0];
        let mut behind = vec![segment];
        let mut vertex = end;
        let mut meters = 0.0;
        loop {
            meters += length_of(mesh.line(segment));
            vertex = mesh.segments[segment].other_end(vertex);
            match self.incident[vertex] {
                [a, b] if meters < SHORTEST_LOOP => segment = if a == segment { b } else { a },
                _ => return behind,
            }
            behind.push(segment);
        }
    }

    /// A bridge ends on the ground, and the ground meets a bridge only at the bridge's ends.
    fn can_meet(&self, mesh: &Mesh, end: usize, target: Target) -> bool {
        let ours = &mesh.segments[self.incident[end][0]];
        let theirs = &mesh.segments[target.segment];
        let is_at_its_end = theirs.ends.iter().any(|&vertex| {
            let on_its_level = self.incident[vertex]
                .iter()
                .filter(|&&other| mesh.segments[other].height.level == theirs.height.level);
            on_its_level.count() == 1
                && length_of(Line::new(mesh.vertices[vertex], target.point)) < SAME_PLACE
        });
        [ours.height.level, 0].contains(&theirs.height.level) || is_at_its_end
    }
}
