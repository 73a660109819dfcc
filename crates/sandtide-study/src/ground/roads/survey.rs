//! Reading the slope and the barriers along the roads.

use geo::{Coord, Line};
use sandtide_geo::{Budget, PixelMap, Raster};

use crate::error::Result;
use crate::geometry::shapes::{at_share, length_of, pieces_between};
use crate::ground::barriers::Barriers;
use crate::ground::layout::Layout;
use crate::ground::roads::decks;
use crate::ground::roads::junctions::{Chain, Junctions};
use crate::ground::roads::layer::Road;
use crate::ground::roads::lines::Lines;
use crate::ground::roads::network::{Network, Node, Segment, Street};
use crate::note::Note;
use crate::support::ids::{NodeId, StreetId};
use crate::units::Meters;

/// No segment is longer, in meters, so that it is straight in any other system too.
const LONGEST_SEGMENT: f64 = 1000.0;
/// Heights are read once for each of their cells, within these meters.
const SHORTEST_SLOPE: f64 = 1.0;
const LONGEST_SLOPE: f64 = 25.0;
/// The peak for each segment, and for each cell that shows a road.
const BYTES_PER_SEGMENT: f64 = 400.0;
const BYTES_PER_DRAWN_CELL: f64 = 100.0;

pub(crate) struct Surveyor<'a> {
    layout: &'a Layout,
    barriers: &'a Barriers,
    elevation: Option<(&'a Raster<f64>, PixelMap)>,
    longest_segment: f64,
}

/// The open roads, while they are found.
struct Survey<'a> {
    roads: &'a [Road],
    nodes: Vec<Node>,
    streets: Vec<Street>,
    segments: Vec<Segment>,
    twins: Vec<(u32, StreetId)>,
    closed: Vec<Line>,
    /// For each barrier, whether it closes any road.
    closes: Vec<bool>,
    /// Meters of road that are closed for want of a height.
    unknown_height: f64,
}

/// How a chain's heights are found.
#[derive(Clone, Copy)]
enum Profile {
    Ground,
    /// It rises by this much for each meter. `None` if an end has no height.
    Deck(Option<f64>),
}

impl<'a> Surveyor<'a> {
    pub fn new(
        layout: &'a Layout,
        barriers: &'a Barriers,
        elevation: Option<&'a Raster<f64>>,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let mut surveyor =
            Self { layout, barriers, elevation: None, longest_segment: LONGEST_SEGMENT };
        if let Some(raster) = elevation {
            let map = PixelMap::reading(&raster.frame, &layout.frame, notes)?;
            let cell = layout.plane.cell.zip(map.scale(), |meters, cells| meters / cells).shorter();
            // Rounded, so that where a road is cut does not depend on the study's cell size.
            let cell = (cell * 1e3).round() / 1e3;
            surveyor.longest_segment = cell.clamp(SHORTEST_SLOPE, LONGEST_SLOPE);
            surveyor.elevation = Some((raster, map));
        }
        Ok(surveyor)
    }

    pub fn require_memory(&self, lines: &Lines, budget: Budget) -> Result<()> {
        let mut count = 0.0;
        let mut meters = 0.0;
        for segment in lines.items.iter().flat_map(|line| line.segments()) {
            count += 1.0;
            meters += length_of(segment);
        }
        let segments = count + meters / self.longest_segment;
        let drawn = meters / self.layout.plane.cell.shorter();
        let bytes = segments * BYTES_PER_SEGMENT + drawn * BYTES_PER_DRAWN_CELL;
        Ok(budget.require(bytes, || format!("{:.0} km of roads", meters / 1e3))?)
    }

    /// Also tells for each barrier whether it closes any road.
    pub fn survey(
        &self,
        junctions: &Junctions,
        roads: Vec<Road>,
        notes: &mut Vec<Note>,
    ) -> (Network, Vec<bool>) {
        let is_grounded = junctions.grounded();
        let deck_heights = decks::heights(junctions, &is_grounded, |point| self.height_at(point));
        let nodes = junctions.nodes.iter().zip(is_grounded);
        let mut survey = Survey {
            roads: &roads,
            nodes: nodes.map(|(&point, is_grounded)| Node { point, is_grounded }).collect(),
            streets: Vec::new(),
            segments: Vec::new(),
            twins: Vec::new(),
            closed: junctions.lost.clone(),
            closes: vec![false; self.barriers.items.len()],
            unknown_height: 0.0,
        };
        for chain in &junctions.chains {
            let profile = if chain.is_deck {
                let ends = deck_heights[chain.ends[0]].zip(deck_heights[chain.ends[1]]);
                Profile::Deck(
                    ends.map(|(start, end)| (end - start) / decks::length_of_chain(chain)),
                )
            } else {
                Profile::Ground
            };
            self.add_chain(chain, profile, &mut survey);
        }
        if let Some((raster, _)) = self.elevation.as_ref().filter(|_| survey.unknown_height > 0.0) {
            let layer = raster.frame.name.clone();
            notes.push(Note::NoRoadHeight { layer, meters: survey.unknown_height });
        }
        let Survey { nodes, streets, segments, twins, closed, closes, .. } = survey;
        (Network::new(nodes, streets, segments, roads, &twins, closed), closes)
    }

    /// Each open part of a chain becomes a street.
    fn add_chain(&self, chain: &Chain, profile: Profile, survey: &mut Survey) {
        let mut start = Some(chain.ends[0]);
        let mut first = survey.segments.len();
        for line in
            chain.points.array_windows().flat_map(|&[from, to]| self.cut(Line::new(from, to)))
        {
            match self.measure(line, chain, profile, survey) {
                Some(segment) => survey.segments.push(segment),
                None => {
                    survey.closed.extend(chain.driving.filter(|_| !chain.is_deck).map(|_| line));
                    survey.add_street(chain, [start, None], first);
                    start = None;
                    first = survey.segments.len();
                }
            }
        }
        survey.add_street(chain, [start, Some(chain.ends[1])], first);
    }

    /// Cuts a straight line where a height is to be read, and where a barrier begins or ends.
    fn cut(&self, line: Line) -> impl Iterator<Item = Line> + use<> {
        let length = length_of(line);
        let pieces = (length / self.longest_segment - 1e-9).ceil();
        let mut cuts: Vec<f64> = (1..pieces as usize).map(|piece| piece as f64 / pieces).collect();
        let (from, to) = self.layout.pixels(line);
        self.barriers.cut(from, to, &mut cuts);
        pieces_between(cuts, length)
            .map(move |piece| Line::new(at_share(line, piece.start), at_share(line, piece.end)))
    }

    /// `None` where the road is closed.
    fn measure(
        &self,
        line: Line,
        chain: &Chain,
        profile: Profile,
        survey: &mut Survey,
    ) -> Option<Segment> {
        let (start, end) = self.layout.pixels(line);
        let mut is_barred = false;
        for barrier in self.barriers.at(start.toward(end, 0.5)) {
            survey.closes[barrier as usize] = true;
            is_barred = true;
        }
        if is_barred {
            return None;
        }
        let length = self.layout.distance(start, end);
        let Some([forth, back]) = self.slope_factors(line, length.0, profile) else {
            survey.unknown_height += length.0;
            return None;
        };
        let factor = survey.roads[chain.feature as usize].factor;
        let flat = if factor > 0.0 { length * factor.recip() } else { Meters::INFINITY };
        Some(Segment { line, length, forth: flat * forth, back: flat * back })
    }

    /// `None` where there is no height.
    fn slope_factors(&self, line: Line, meters: f64, profile: Profile) -> Option<[f64; 2]> {
        if self.elevation.is_none() || meters < 1e-6 {
            return Some([1.0; 2]);
        }
        let rise = match profile {
            Profile::Deck(grade) => grade? * length_of(line),
            Profile::Ground => {
                let middle = self.height_at(at_share(line, 0.5))?;
                self.height_at(line.end).unwrap_or(middle)
                    - self.height_at(line.start).unwrap_or(middle)
            }
        };
        Some(sandtide::slope_factors(rise, meters))
    }

    fn height_at(&self, point: Coord) -> Option<f64> {
        let (raster, map) = self.elevation.as_ref()?;
        let height = raster.interpolate(map.apply(self.layout.plane.pixel(point)));
        height.is_finite().then_some(height)
    }
}

impl Survey<'_> {
    /// Makes a street of the segments from `first` on, if there are any. An end without a node gets a new one.
    fn add_street(&mut self, chain: &Chain, [start, end]: [Option<NodeId>; 2], first: usize) {
        let segments = first..self.segments.len();
        if segments.is_empty() {
            return;
        }
        let start = start.unwrap_or_else(|| self.add_node(self.segments[first].line.start, chain));
        let end =
            end.unwrap_or_else(|| self.add_node(self.segments[segments.end - 1].line.end, chain));
        let id = StreetId::new(self.streets.len());
        self.twins.extend(chain.twins.iter().map(|&twin| (twin, id)));
        let Chain { feature, is_deck, driving, .. } = *chain;
        self.streets.push(Street { ends: [start, end], feature, is_deck, segments, driving });
    }

    fn add_node(&mut self, point: Coord, chain: &Chain) -> NodeId {
        self.nodes.push(Node { point, is_grounded: !chain.is_deck });
        NodeId::new(self.nodes.len() - 1)
    }
}
