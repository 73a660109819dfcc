//! Walking along the lines of vector roads, at their true length. Work and memory follow the roads.

mod closing;
mod drawing;
mod graph;
mod havens;
mod junctions;
mod streets;
mod survey;
mod walking;

use geo::Line;
use sandtide_geo::{Features, Part, Pixel, Raster};

use crate::extent::STREET_CELL;
use crate::refuges::{Candidates, Entry, Refuges, Safe, nearest_from};
use crate::roads::Roads;
use crate::shapes::{HALF_STREET, length_of};
use crate::site::Site;
use crate::ways::{Approach, NONE, Spot, Walk};
use crate::{Note, Result};
use drawing::Drawing;
use graph::Graph;
use havens::Havens;
use junctions::{Junctions, Road};
use streets::Streets;
use survey::{Survey, Surveyor};

/// The peak for each edge, and for each cell that shows a road.
const BYTES_PER_EDGE: f64 = 240.0;
const BYTES_PER_DRAWN_CELL: f64 = 80.0;

pub(crate) struct Network {
    graph: Graph,
    streets: Streets,
    plane: crate::plane::Plane,
    havens: Havens,
    pub refuges: Refuges,
    /// In the order of their nodes.
    feet: Vec<Foot>,
    /// For each edge, the refuge in which it lies out of harm's way, or [`NONE`].
    shelters: Vec<u32>,
    drawing: Drawing,
}

/// A node at which one enters a refuge.
#[derive(PartialEq)]
struct Foot {
    node: Spot,
    refuge: u32,
    deadline: f64,
}

impl Network {
    pub fn new(
        site: &Site,
        (features, roads): (&Features, &Roads),
        elevation: Option<&Raster<f64>>,
        safe: &[Safe],
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let havens = Havens::new(Candidates::new(safe, site, false, notes)?, site);
        let surveyor = Surveyor::new(site, roads, &havens, elevation, notes)?;
        let mut lines = lines_of(features, site, notes);
        lines.retain(|line| roads.factor(line.feature as usize + 1) > 0.0);
        require_memory(&lines, site, surveyor.longest_edge)?;
        let mut survey = surveyor.survey(Junctions::new(&lines), notes);
        drop(lines);

        let mut streets = Streets::new(std::mem::take(&mut survey.nodes), &survey.edges);
        let meters_to_road = |from, limit| Some(streets.nearest(site, from, limit, |_, _| true)?.1);
        site.barriers.note_idle(&survey.closes, meters_to_road, notes);
        let (entries, doors) = add_doors(site, &havens, &mut streets, &mut survey);
        let refuges = havens.candidates.settle(&entries, site, 2.0 * STREET_CELL, notes)?;

        let refuge_of = |haven: u32| refuges.numbers.get(haven as usize).copied().flatten();
        let (mut feet, mut shelters) = (Vec::new(), Vec::new());
        for (edge, &haven) in survey.edges.iter().zip(&survey.havens) {
            let deadline = site.deadline_at_foot(|| edge.gate);
            feet.extend(refuge_of(haven).into_iter().flat_map(|refuge| {
                [edge.from, edge.to].map(|node| Foot { node, refuge, deadline })
            }));
            shelters.push(refuge_of(haven).filter(|_| deadline == f64::INFINITY).unwrap_or(NONE));
        }
        for (node, haven) in doors {
            let deadline = site.deadline_at_foot(|| {
                site.hazard.gate_at(site.plane.pixel(streets.nodes[node as usize]))
            });
            feet.extend(refuge_of(haven).map(|refuge| Foot { node, refuge, deadline }));
        }
        feet.sort_by(|a, b| {
            a.node
                .cmp(&b.node)
                .then(b.deadline.total_cmp(&a.deadline))
                .then(a.refuge.cmp(&b.refuge))
        });
        feet.dedup();
        Ok(Self {
            drawing: Drawing::new(site, &streets, &survey.edges),
            graph: Graph::new(streets.nodes.len(), survey.edges),
            plane: site.plane,
            streets,
            havens,
            refuges,
            feet,
            shelters,
        })
    }

    /// The nodes at which a walk may end, with their deadlines.
    fn safe_for(&self, walk: Walk) -> Vec<(Spot, f64)> {
        self.feet
            .iter()
            .filter(|foot| walk.may_end_in(foot.refuge))
            .map(|foot| (foot.node, foot.deadline))
            .collect()
    }

    /// The best first.
    fn feet_at(&self, node: Spot) -> impl Iterator<Item = &Foot> {
        self.feet[self.feet.partition_point(|foot| foot.node < node)..]
            .iter()
            .take_while(move |foot| foot.node == node)
    }

    /// The nearest position on an open road.
    pub fn nearest_road(&self, site: &Site, from: Pixel) -> Option<Pixel> {
        self.streets.nearest_point(site, from)
    }

    /// The straight walk to the nearest of the edges that are `open`.
    fn approach_among(
        &self,
        site: &Site,
        from: Pixel,
        is_open: impl Fn(u32) -> bool,
    ) -> Option<Approach> {
        let is_allowed = |way, to: Option<Pixel>| {
            is_open(way) && to.is_none_or(|to| site.barriers.allow(from, to))
        };
        let (foothold, meters) = self.streets.nearest(site, from, reach(site), is_allowed)?;
        Some(Approach { foothold, meters })
    }
}

fn lines_of(roads: &Features, site: &Site, notes: &mut Vec<Note>) -> Vec<Road> {
    let is_line = |part: &&Part| matches!(part, Part::Line(_));
    let without_lines =
        roads.iter().enumerate().filter(|(_, parts)| !parts.iter().any(|part| is_line(&part)));
    roads.note_left_out(without_lines.map(|(index, _)| index), notes);
    let level_of = junctions::levels(&roads.attributes);
    let lines = roads
        .iter()
        .enumerate()
        .flat_map(|(index, parts)| parts.iter().filter(is_line).map(move |part| (index, part)));
    let road = |(index, part): (usize, &Part)| Road {
        points: site.plane.part(&part.in_pixels(&site.frame)).points().collect(),
        level: level_of(index),
        feature: index as u32,
    };
    lines.map(road).collect()
}

fn require_memory(roads: &[Road], site: &Site, longest_edge: f64) -> Result<()> {
    let segments = roads.iter().flat_map(|road| road.points.array_windows());
    let (count, meters) = segments.fold((0.0, 0.0), |(count, meters), &[from, to]| {
        (count + 1.0, meters + length_of(Line::new(from, to)))
    });
    let hazard_cell = site.hazard.raster.frame.placement().cell_size().shorter()
        / site.frame.placement().cell_size().shorter();
    let [by_length, by_hazard, drawn] =
        [longest_edge, hazard_cell * site.plane.cell.shorter(), site.plane.cell.shorter()]
            .map(|step| meters / step);
    let bytes = (count + by_length + by_hazard) * BYTES_PER_EDGE + drawn * BYTES_PER_DRAWN_CELL;
    Ok(site.settings.budget.require(bytes, || format!("{:.0} km of roads", meters / 1e3))?)
}

/// Gives a node to each point of a refuge, and to each other refuge that no road enters, at the nearest
/// place on a road. Returns each candidate's entry, and those nodes with their candidates.
fn add_doors(
    site: &Site,
    havens: &Havens,
    streets: &mut Streets,
    survey: &mut Survey,
) -> (Vec<Entry>, Vec<(Spot, u32)>) {
    let (mut entries, mut doors) = (Vec::new(), Vec::new());
    for (number, candidate) in (0..).zip(&havens.candidates.items) {
        let mut entry = if survey.entered[number as usize] { Entry::Direct } else { Entry::None };
        let mut add_door = |positions: &mut dyn Iterator<Item = Pixel>, entry: &mut Entry| {
            let search = |from, limit| {
                streets.nearest(site, from, limit, |_, to| {
                    to.is_none_or(|to| site.barriers.allow(from, to))
                })
            };
            let Some((foothold, meters)) = nearest_from(positions, reach(site), search) else {
                return;
            };
            let node = streets.split(&mut survey.edges, foothold);
            survey.havens.resize(survey.edges.len(), survey.havens[foothold.way as usize]);
            doors.push((node, number));
            *entry = match *entry {
                _ if meters == 0.0 => Entry::Direct,
                Entry::None => {
                    Entry::Moved { to: site.plane.pixel(streets.nodes[node as usize]), meters }
                }
                earlier => earlier,
            };
        };
        for part in &candidate.parts {
            if let &Part::Point(point) = part {
                add_door(&mut [point.into()].into_iter(), &mut entry);
            }
        }
        if matches!(entry, Entry::None) && !candidate.is_spared {
            add_door(&mut havens.candidates.outline(candidate, site), &mut entry);
        }
        entries.push(entry);
    }
    (entries, doors)
}

/// How far from a road's line one may stand.
fn reach(site: &Site) -> f64 {
    site.settings.snap.max(HALF_STREET)
}
