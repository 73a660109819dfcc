//! Cutting a way where it meets another, at a barrier, and where it leaves the area or the extract.

use geo::Coord;

use super::area::Area;

/// A way stops this short of a barrier, in degrees of latitude: about half a meter.
const SHORT_OF_A_BARRIER: f64 = 4.5e-6;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub id: i64,
    /// An extract may lack it.
    pub place: Option<Coord>,
    /// Whether ways pass it more than once.
    pub is_shared: bool,
    /// Whom it stops, as the key of the tag that says so.
    pub stops: Option<&'static str>,
}

/// A line that meets no other between its ends.
pub(super) struct Piece {
    pub points: Vec<Coord>,
    pub ends: [i64; 2],
    /// If it leads through a barrier that only some get past, whom that stops.
    pub closed_to: Option<&'static str>,
}

pub(super) struct Cutter<'a> {
    area: &'a Area,
    /// An id that no node has. An editor's new nodes count down from −1, so these count up from the least.
    unused_id: i64,
}

impl Piece {
    /// The last bit of a way up to a node, if that stops only some.
    fn through(node: Node, points: Vec<Coord>, ends: [i64; 2]) -> Option<Self> {
        let closed_to = Some(node.stops.filter(|&whom| whom != "access")?);
        Some(Self { points, ends, closed_to })
    }
}

impl<'a> Cutter<'a> {
    pub fn new(area: &'a Area) -> Self {
        Self { area, unused_id: i64::MIN }
    }

    pub fn cut(&mut self, way: &[Node]) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        let mut gates = Vec::new();
        let mut goes_on = false;
        for &[from, to] in way.array_windows() {
            let edge = from.place.zip(to.place);
            let Some((start, end)) = edge.filter(|&(start, end)| self.area.touches(start, end))
            else {
                goes_on = false;
                continue;
            };
            if !goes_on {
                let (id, point) = self.end_at(from, start, end);
                gates.extend(Piece::through(from, vec![start, point], [from.id, id]));
                pieces.push(Piece { points: vec![point], ends: [id; 2], closed_to: None });
            }
            let (id, point) = self.end_at(to, end, start);
            gates.extend(Piece::through(to, vec![point, end], [id, to.id]));
            let piece = pieces.last_mut().expect("one has begun");
            piece.points.push(point);
            piece.ends[1] = id;
            goes_on = !(to.is_shared || to.stops.is_some());
        }
        pieces.append(&mut gates);
        pieces
    }

    /// Where an edge from `other` ends. At a barrier that is a node of its own, just short of it.
    fn end_at(&mut self, node: Node, place: Coord, other: Coord) -> (i64, Coord) {
        if node.stops.is_none() {
            return (node.id, place);
        }
        self.unused_id += 1;
        let east = (other.x - place.x + 180.0).rem_euclid(360.0) - 180.0;
        let toward = Coord { x: east, y: other.y - place.y };
        let length = (toward.x * place.y.to_radians().cos()).hypot(toward.y);
        (self.unused_id, place + toward * (SHORT_OF_A_BARRIER / length).min(0.4))
    }
}
