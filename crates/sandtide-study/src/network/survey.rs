//! Reading the hazard, the slope, the barriers and the refuges along the roads.

use geo::{Coord, Line};
use sandtide_geo::{Pixel, PixelMap, Raster};

use super::graph::Edge;
use super::havens::Havens;
use super::junctions::{Junctions, Segment};
use crate::roads::Roads;
use crate::shapes::{at_share, length_of};
use crate::site::Site;
use crate::ways::{NONE, Spot};
use crate::{Note, Result};

/// No edge is longer, in meters, so that someone whose straight walk to one is barred can try the next.
pub(super) const LONGEST_EDGE: f64 = 25.0;
/// Heights are read no more often than this, in meters.
const SHORTEST_SLOPE: f64 = 1.0;
/// Cuts nearer to each other than this, in meters, are one.
const SHORTEST_EDGE: f64 = 1e-6;

/// The open pieces of the roads.
pub(super) struct Survey {
    pub nodes: Vec<Coord>,
    pub edges: Vec<Edge>,
    /// For each edge, the first candidate for a refuge that holds it, or [`NONE`].
    pub havens: Vec<u32>,
    /// For each candidate, whether an open road enters it.
    pub entered: Vec<bool>,
    /// For each barrier, whether it closes any road.
    pub closes: Vec<bool>,
    /// Meters of road that are closed for want of a height.
    unknown_height: f64,
}

pub(super) struct Surveyor<'a> {
    site: &'a Site,
    roads: &'a Roads,
    havens: &'a Havens,
    elevation: Option<(&'a Raster<f64>, PixelMap)>,
    pub longest_edge: f64,
}

impl<'a> Surveyor<'a> {
    pub fn new(
        site: &'a Site,
        roads: &'a Roads,
        havens: &'a Havens,
        elevation: Option<&'a Raster<f64>>,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let with_map = |raster: &'a Raster<f64>| {
            PixelMap::reading(&raster.frame, &site.frame, notes).map(|map| (raster, map))
        };
        let elevation = elevation.map(with_map).transpose()?;
        let cell = elevation.as_ref().map(|(_, map)| {
            site.plane.cell.zip(map.scale(), |meters, cells| meters / cells).shorter()
        });
        // Rounded, so that where a road is cut does not depend on the study's cell size.
        let longest_edge = cell.map_or(LONGEST_EDGE, |meters| {
            ((meters * 1e3).round() / 1e3).clamp(SHORTEST_SLOPE, LONGEST_EDGE)
        });
        Ok(Self { site, roads, havens, elevation, longest_edge })
    }

    pub fn survey(&self, junctions: Junctions, notes: &mut Vec<Note>) -> Survey {
        let mut survey = Survey {
            nodes: junctions.nodes,
            edges: Vec::new(),
            havens: Vec::new(),
            entered: vec![false; self.havens.candidates.items.len()],
            closes: vec![false; self.site.barriers.items.len()],
            unknown_height: 0.0,
        };
        for mut segment in junctions.segments {
            segment.joins.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let Segment { from, to, feature, joins, .. } = segment;
            let stops: Vec<Spot> = [from]
                .into_iter()
                .chain(joins.into_iter().map(|(_, node)| node))
                .chain([to])
                .collect();
            for &[from, to] in stops.array_windows().filter(|[from, to]| from != to) {
                self.add_stretch(from, to, feature, &mut survey);
            }
        }
        if let Some((raster, _)) = self.elevation.as_ref().filter(|_| survey.unknown_height > 0.0) {
            notes.push(Note::NoRoadHeight {
                layer: raster.frame.name.clone(),
                meters: survey.unknown_height,
            });
        }
        survey
    }

    /// Cuts a straight stretch wherever something about it changes.
    fn add_stretch(&self, from: Spot, to: Spot, feature: u32, survey: &mut Survey) {
        let line = Line::new(survey.nodes[from as usize], survey.nodes[to as usize]);
        let (start, end, length) =
            (self.site.plane.pixel(line.start), self.site.plane.pixel(line.end), length_of(line));
        let pieces = (length / self.longest_edge - 1e-9).ceil();
        let mut cuts: Vec<f64> = (1..pieces as usize).map(|piece| piece as f64 / pieces).collect();
        self.site.hazard.cut(start, end, &mut cuts);
        self.site.barriers.cut(start, end, &mut cuts);
        self.havens.cut(self.site, start, end, &mut cuts);
        let least = SHORTEST_EDGE / length;
        cuts.retain(|&cut| least < cut && cut < 1.0 - least);
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|next, kept| *next - *kept < least);

        let mut last = from;
        for cut in cuts {
            survey.nodes.push(at_share(line, cut));
            let node = (survey.nodes.len() - 1) as Spot;
            self.add_edge(std::mem::replace(&mut last, node), node, feature, survey);
        }
        self.add_edge(last, to, feature, survey);
    }

    fn add_edge(&self, from: Spot, to: Spot, feature: u32, survey: &mut Survey) {
        let [start, end] =
            [from, to].map(|node| self.site.plane.pixel(survey.nodes[node as usize]));
        let (middle, meters) = (start.toward(end, 0.5), self.site.sizes.distance(start, end));
        if self
            .site
            .barriers
            .at(middle)
            .map(|barrier| survey.closes[barrier as usize] = true)
            .count()
            > 0
        {
            return;
        }
        let Some([forth, back]) = self.slope_factors(start, end, meters) else {
            survey.unknown_height += meters;
            return;
        };
        let holding = self
            .havens
            .holding_road(self.site, middle)
            .inspect(|&haven| survey.entered[haven as usize] = true);
        survey.havens.push(holding.min().unwrap_or(NONE));
        let (gate, meters) =
            (self.site.hazard.gate_at(middle), meters / self.roads.factor(feature as usize + 1));
        survey.edges.push(Edge {
            from,
            to,
            meters: meters * forth,
            meters_back: meters * back,
            gate,
            feature,
        });
    }

    /// `None` where there is no height.
    fn slope_factors(&self, start: Pixel, end: Pixel, meters: f64) -> Option<[f64; 2]> {
        let Some((raster, map)) = &self.elevation else { return Some([1.0; 2]) };
        let height =
            |pixel| Some(raster.interpolate(map.apply(pixel))).filter(|height| height.is_finite());
        let middle = height(start.toward(end, 0.5))?;
        let rise = height(end).unwrap_or(middle) - height(start).unwrap_or(middle);
        Some(if meters > SHORTEST_EDGE { sandtide::slope_factors(rise, meters) } else { [1.0; 2] })
    }
}
