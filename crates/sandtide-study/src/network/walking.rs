//! A road network as ways to walk.

use geo::{BoundingRect, Line, Polygon};
use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::{Part, Pixel};

use super::Network;
use crate::extent::STREET_CELL;
use crate::settings::minutes_for;
use crate::shapes::{HALF_STREET, Shapes, around, at_share, length_of};
use crate::site::Site;
use crate::ways::{
    Approach, Exit, Foothold, Move, Moves, NONE, Routes, Spot, Stop, Trip, Walk, Ways,
};
use crate::{Result, Runs};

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

    fn refuge_of(&self, spot: Spot, walk: Walk) -> Option<u32> {
        self.feet_at(spot).map(|foot| foot.refuge).find(|&refuge| walk.may_end_in(refuge))
    }

    fn refuge_at(&self, site: &Site, pixel: Pixel) -> Option<u32> {
        let refuges = self
            .havens
            .holding_person(site, pixel)
            .filter_map(|haven| self.refuges.numbers[haven as usize]);
        refuges.min().filter(|_| site.barriers.at(pixel).next().is_none())
    }

    fn approach(&self, site: &Site, from: Pixel) -> Option<Approach> {
        self.approach_among(site, from, |_| true)
    }

    fn exits(&self, foothold: Foothold, walk: Walk) -> [Exit; 2] {
        let (edge, shelter) =
            (&self.graph.edges[foothold.way as usize], self.shelters[foothold.way as usize]);
        let is_sheltered = shelter != NONE && walk.may_end_in(shelter);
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

    fn entrances(&self, foothold: Foothold) -> [Exit; 2] {
        let edge = &self.graph.edges[foothold.way as usize];
        [(edge.from, 0.0), (edge.to, 1.0)].map(|(spot, along)| {
            let (meters, gate) = self.between(Foothold { along, ..foothold }, foothold);
            Exit { spot, meters, gate }
        })
    }

    fn between(&self, from: Foothold, to: Foothold) -> (f64, f64) {
        let (edge, share) = (&self.graph.edges[from.way as usize], to.along - from.along);
        let meters = if share > 0.0 { edge.meters } else { edge.meters_back } * share.abs();
        (meters, if meters == 0.0 { f64::INFINITY } else { edge.gate })
    }

    fn shelters(&self, site: &Site, refuge: Pixel, person: Pixel) -> bool {
        site.plane.cell.distance(refuge, person) <= HALF_STREET
            && site.barriers.at(person).next().is_none()
    }

    fn with_moves(
        &self,
        _: &Site,
        speed: f64,
        _: &Engine,
        work: &mut dyn FnMut(&Moves<'_>) -> Result<()>,
    ) -> Result<()> {
        work(&|node, moves| {
            moves.extend(self.graph.edges_at(node).map(|edge| edge.step_from(node)).map(|step| {
                let minutes = minutes_for(step.meters, speed);
                Move { to: step.to, minutes, latest: step.gate - minutes }
            }))
        })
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

    fn deadlines(&self, _: &Site, walk: Walk, _: &Engine) -> Result<Vec<f64>> {
        Ok(self.graph.deadlines(&self.safe_for(walk), walk.speed))
    }

    fn routes(&self, _: &Site, walk: Walk, _: &Engine) -> Result<Routes> {
        Ok(self.graph.routes(&self.safe_for(walk), walk.speed))
    }

    fn walks(&self, site: &Site, speed: f64, engine: &Engine) -> Result<Vec<f64>> {
        Ok(self.nearest(site, speed, engine)?.0)
    }

    fn nearest(&self, _: &Site, speed: f64, _: &Engine) -> Result<(Vec<f64>, Vec<Spot>)> {
        let tree = self.graph.walks(&self.safe_for(Walk::at(speed)), speed);
        Ok((tree.values, tree.parents))
    }

    fn quickest(
        &self,
        _: &Site,
        from: Foothold,
        depart: f64,
        speed: f64,
        _: &Engine,
    ) -> Result<Option<Trip>> {
        let exits = self.exits(from, Walk::at(speed));
        let tree = self.graph.arrivals(exits, depart, speed);
        let time = |node: Spot| tree.values[node as usize];
        let in_time = self.feet.iter().filter(|foot| time(foot.node) < foot.deadline);
        let Some(foot) = in_time.min_by(|a, b| time(a.node).total_cmp(&time(b.node))) else {
            return Ok(None);
        };
        let end = foot.node;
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
        let spares = spares.chain([(nodes.len(), foot.deadline - time(end))]);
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
