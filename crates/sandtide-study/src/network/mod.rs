//! Walking along the lines of vector roads, at their true length. Work and memory follow the roads.

mod drawing;
mod graph;
mod havens;
mod junctions;
mod streets;
mod survey;

use geo::{BoundingRect, Line, Polygon};
use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::{Features, Part, Pixel, Raster};

use crate::extent::STREET_CELL;
use crate::refuges::{Candidates, Entry, Refuges, Safe, nearest_from};
use crate::shapes::{HALF_STREET, Shapes, around, at_share, length_of};
use crate::site::Site;
use crate::ways::{Approach, Exit, Foothold, NONE, Routes, Spot, Stop, Trip, Ways};
use crate::{Note, Result, Runs};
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
    /// For each node its refuge, or [`NONE`].
    refuge_of_node: Vec<u32>,
    /// For each edge, whether it lies in a refuge.
    is_sheltered: Vec<bool>,
    drawing: Drawing,
}

impl Network {
    pub fn new(
        site: &Site,
        roads: &Features,
        elevation: Option<&Raster<f64>>,
        safe: &[Safe],
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let havens = Havens::new(Candidates::new(safe, site, false, notes)?, site);
        let surveyor = Surveyor::new(site, &havens, elevation, notes)?;
        let lines = lines_of(roads, site, notes);
        require_memory(&lines, site, surveyor.longest_edge)?;
        let mut survey = surveyor.survey(Junctions::new(&lines), notes);
        drop(lines);

        let mut streets = Streets::new(std::mem::take(&mut survey.nodes), &survey.edges);
        let meters_to_road = |from, limit| Some(streets.nearest(site, from, limit, |_| true)?.1);
        site.barriers.note_idle(&survey.closes, meters_to_road, notes);
        let (entries, doors) = add_doors(site, &havens, &mut streets, &mut survey);
        let refuges = havens.candidates.settle(&entries, site, 2.0 * STREET_CELL, notes)?;

        let mut refuge_of_node = vec![NONE; streets.nodes.len()];
        let sheltered =
            survey.edges.iter().zip(&survey.havens).filter(|&(_, &haven)| haven != NONE);
        for (node, haven) in
            sheltered.flat_map(|(edge, &haven)| [(edge.from, haven), (edge.to, haven)]).chain(doors)
        {
            let own = &mut refuge_of_node[node as usize];
            *own = refuges.numbers[haven as usize].unwrap_or(NONE).min(*own);
        }
        let safe_nodes = (0..)
            .zip(&refuge_of_node)
            .filter(|&(_, &refuge)| refuge != NONE)
            .map(|(node, _)| node)
            .collect();
        Ok(Self {
            drawing: Drawing::new(site, &streets, &survey.edges),
            is_sheltered: survey.havens.iter().map(|&haven| haven != NONE).collect(),
            graph: Graph::new(streets.nodes.len(), survey.edges, safe_nodes),
            plane: site.plane,
            streets,
            havens,
            refuges,
            refuge_of_node,
        })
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
                streets.nearest(site, from, limit, |to| site.barriers.allow(from, to))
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

impl Ways for Network {
    fn spot_count(&self) -> usize {
        self.streets.nodes.len()
    }

    fn position(&self, spot: Spot) -> Pixel {
        self.plane.pixel(self.streets.nodes[spot as usize])
    }

    fn position_of(&self, foothold: Foothold) -> Pixel {
        self.plane.pixel(at_share(
            self.streets.line(&self.graph.edges[foothold.way as usize]),
            foothold.along,
        ))
    }

    fn refuge_of(&self, spot: Spot) -> Option<u32> {
        Some(self.refuge_of_node[spot as usize]).filter(|&refuge| refuge != NONE)
    }

    fn refuge_at(&self, site: &Site, pixel: Pixel) -> Option<u32> {
        let refuges = self
            .havens
            .holding_person(site, pixel)
            .filter_map(|haven| self.refuges.numbers[haven as usize]);
        refuges.min().filter(|_| site.barriers.at(pixel).next().is_none())
    }

    fn approach(&self, site: &Site, from: Pixel) -> Option<Approach> {
        let (foothold, meters) =
            self.streets.nearest(site, from, reach(site), |to| site.barriers.allow(from, to))?;
        Some(Approach { foothold, meters })
    }

    fn exits(&self, foothold: Foothold) -> [Exit; 2] {
        let (edge, is_sheltered) =
            (&self.graph.edges[foothold.way as usize], self.is_sheltered[foothold.way as usize]);
        // Someone at a node is on all of its edges, and need not use this one.
        let exit = |spot, meters: f64| match is_sheltered || meters == 0.0 {
            true => Exit { spot, meters: 0.0, gate: f64::INFINITY },
            false => Exit { spot, meters, gate: edge.gate },
        };
        [
            exit(edge.from, edge.meters_back * foothold.along),
            exit(edge.to, edge.meters * (1.0 - foothold.along)),
        ]
    }

    /// The streets around a block count as its own, as far as its outline runs along them.
    fn cover(&self, site: &Site, polygon: &Polygon) -> Vec<(Foothold, f64)> {
        let Some(bounds) = polygon.bounding_rect() else { return Vec::new() };
        let block =
            Shapes::new([(site.plane.part(&Part::Polygon(polygon.clone())), 0)].into_iter());
        let diagonal =
            Line::new(site.plane.point(bounds.min().into()), site.plane.point(bounds.max().into()));
        let mut footholds = Vec::new();
        for (way, line) in self.streets.within(around(diagonal, HALF_STREET)) {
            let pieces = (length_of(line) / STREET_CELL).ceil();
            let middles = (0..pieces as u32).map(|piece| (f64::from(piece) + 0.5) / pieces);
            let covered =
                middles.filter(|&along| block.is_within_half_a_street(at_share(line, along)));
            footholds
                .extend(covered.map(|along| (Foothold { way, along }, length_of(line) / pieces)));
        }
        footholds.sort_by_key(|(foothold, _)| foothold.way);
        footholds
    }

    fn deadlines(&self, _: &Site, speed: f64, _: &Engine) -> Result<Vec<f64>> {
        Ok(self.graph.deadlines(speed))
    }

    fn routes(&self, _: &Site, speed: f64, _: &Engine) -> Result<Routes> {
        Ok(self.graph.routes(speed))
    }

    fn walks(&self, _: &Site, speed: f64, _: &Engine) -> Result<Vec<f64>> {
        Ok(self.graph.walks(speed))
    }

    fn quickest(
        &self,
        _: &Site,
        from: Foothold,
        depart: f64,
        speed: f64,
        _: &Engine,
    ) -> Result<Option<Trip>> {
        let exits = self.exits(from);
        let tree = self.graph.arrivals(exits, depart, speed);
        let time = |node: Spot| tree.values[node as usize];
        let reached = (0..self.spot_count() as Spot)
            .filter(|&node| self.refuge_of(node).is_some() && time(node).is_finite());
        let Some(end) = reached.min_by(|&a, &b| time(a).total_cmp(&time(b))) else {
            return Ok(None);
        };
        let parent =
            |&node: &Spot| Some(tree.parents[node as usize]).filter(|&parent| parent != NONE);
        let mut nodes: Vec<Spot> = std::iter::successors(Some(end), parent).collect();
        nodes.reverse();

        let first_gate = exits
            .iter()
            .filter(|exit| exit.spot == nodes[0])
            .map(|exit| exit.gate)
            .fold(f64::NEG_INFINITY, f64::max);
        let gates = [first_gate]
            .into_iter()
            .chain(nodes.array_windows().map(|&[from, to]| self.graph.gate_between(from, to)));
        let spares = (1..).zip(gates.zip(&nodes).map(|(gate, &node)| gate - time(node)));
        let passed =
            nodes.iter().map(|&node| Stop { pixel: self.position(node), time: time(node) });
        Ok(Some(Trip {
            stops: [Stop { pixel: self.position_of(from), time: depart }]
                .into_iter()
                .chain(passed)
                .collect(),
            tightest: spares
                .filter(|(_, spare)| spare.is_finite())
                .min_by(|a, b| a.1.total_cmp(&b.1)),
            end,
        }))
    }

    fn drawn_cells(&self) -> &Runs {
        &self.drawing.cells
    }

    fn drawn_footholds(&self) -> &[Foothold] {
        &self.drawing.footholds
    }

    fn draw(&self, values: Vec<f64>, at: &(dyn Fn(&[f64], Foothold) -> f64 + Sync)) -> Vec<f64> {
        self.drawing.footholds.par_iter().map(|&foothold| at(&values, foothold)).collect()
    }
}
