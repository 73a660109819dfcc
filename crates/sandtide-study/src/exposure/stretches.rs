//! Each street as straight stretches, which end wherever the hazard or a refuge begins.

use geo::Coord;

use crate::error::Result;
use crate::exposure::threat::Threat;
use crate::geometry::shapes::{at_share, length_of, pieces_between};
use crate::ground::layout::Layout;
use crate::ground::position::Position;
use crate::ground::roads::network::{Link, Network};
use crate::pace::{Mode, Pace};
use crate::refuges::entries::Inside;
use crate::refuges::kept::Refuges;
use crate::support::ids::{NodeId, RefugeId, StreetId, StretchId, Waypoint};
use crate::support::lists::Lists;
use crate::units::{Meters, Minutes};

/// The peak for each, with the searches' values and the report.
const BYTES_PER_STRETCH: f64 = 230.0;

/// The first waypoints are the network's nodes. The others lie between two stretches of one street.
#[derive(Clone)]
pub(crate) struct Stretches {
    /// Street by street, and along each.
    pub items: Vec<Stretch>,
    /// Where each street's begin, and the last one's end.
    starts: Vec<usize>,
    node_count: usize,
    /// For each waypoint that is no node: where it is in the plane, and the stretch that ends there.
    cuts: Vec<(Coord, StretchId)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub ends: [Waypoint; 2],
    /// On the ground.
    pub length: Meters,
    /// The flat meters that take as long as walking it, and as walking it back.
    walks: [Meters; 2],
    /// The time to drive it, in the same two directions.
    drives: [Minutes; 2],
    /// One must be off it before this minute.
    pub gate: Minutes,
    /// The first that holds it.
    pub refuge: Option<RefugeId>,
    pub street: StreetId,
    /// Where on that it ends.
    until: f64,
}

/// A stretch in one direction.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub stretch: &'a Stretch,
    pub from: Waypoint,
    pub to: Waypoint,
    pub id: StretchId,
    pub is_reversed: bool,
}

impl Stretch {
    /// The time that it takes, or +∞ if it is closed that way.
    pub fn minutes(&self, is_reversed: bool, pace: Pace) -> Minutes {
        match pace.mode {
            Mode::Foot => self.walks[usize::from(is_reversed)] / pace.speed,
            Mode::Car => self.drives[usize::from(is_reversed)],
        }
    }
}

impl Step<'_> {
    pub fn minutes(self, pace: Pace) -> Minutes {
        self.stretch.minutes(self.is_reversed, pace)
    }

    /// The same for going against it.
    pub fn minutes_against(self, pace: Pace) -> Minutes {
        self.stretch.minutes(!self.is_reversed, pace)
    }
}

impl Stretches {
    pub fn new(
        network: &Network,
        layout: &Layout,
        threat: &Threat,
        refuges: &Refuges,
        budget: sandtide_geo::Budget,
    ) -> Result<Self> {
        if let Some(gates) = &threat.gates {
            let meters: f64 = network.segments.iter().map(|segment| length_of(segment.line)).sum();
            let bytes = meters / gates.cell_size(layout).0 * BYTES_PER_STRETCH;
            budget.require(bytes, || format!("{:.0} km of roads", meters / 1e3))?;
        }
        let entrances = refuges.entrances.iter().map(|(_, entrance)| entrance.position);
        let entrances =
            Lists::new(network.streets.len(), entrances.map(|at| (at.way as usize, at.along)));
        let mut inside = &refuges.inside[..];
        let mut all = Self {
            items: Vec::new(),
            starts: vec![0],
            node_count: network.nodes.len(),
            cuts: Vec::new(),
        };
        for street in network.street_ids() {
            let (own, rest) = inside.split_at(inside.partition_point(|part| part.street == street));
            inside = rest;
            let mut marks = entrances[street.index()].to_vec();
            marks.extend(own.iter().flat_map(|part| [part.along.start, part.along.end]));
            marks.sort_by(f64::total_cmp);
            all.add_street(street, &marks, own, network, layout, threat);
        }
        Ok(all)
    }

    /// `marks` are the places along the street where a refuge begins, ends or is walked to, in order.
    fn add_street(
        &mut self,
        street: StreetId,
        mut marks: &[f64],
        inside: &[Inside<RefugeId>],
        network: &Network,
        layout: &Layout,
        threat: &Threat,
    ) {
        let [first, last] = network.streets[street].ends.map(|node| Waypoint::new(node.index()));
        let mut start = first;
        for (number, segment) in network.segments_of(street).iter().enumerate() {
            let before = number as f64;
            let (own, rest) = marks.split_at(marks.partition_point(|&mark| mark < before + 1.0));
            marks = rest;
            let mut cuts: Vec<f64> = own.iter().map(|mark| mark - before).collect();
            let (from, to) = layout.pixels(segment.line);
            if let Some(gates) = &threat.gates {
                gates.cut(from, to, &mut cuts);
            }
            for piece in pieces_between(cuts, length_of(segment.line)) {
                let middle = (piece.start + piece.end) / 2.0;
                let holding = inside
                    [inside.partition_point(|part| part.along.end <= before + middle)..]
                    .first();
                let share = piece.end - piece.start;
                let length = segment.length * share;
                let drive = |way: usize| match network.streets[street].driving {
                    Some(driving) if driving.lanes[way] > 0.0 => length / driving.speed,
                    _ => Minutes::INFINITY,
                };
                let end = Waypoint::new(self.waypoint_count());
                self.cuts
                    .push((at_share(segment.line, piece.end), StretchId::new(self.items.len())));
                self.items.push(Stretch {
                    ends: [start, end],
                    length,
                    walks: [segment.forth * share, segment.back * share],
                    drives: [drive(0), drive(1)],
                    gate: threat.gate_at(from.toward(to, middle)),
                    refuge: holding
                        .filter(|part| part.along.start <= before + middle)
                        .map(|part| part.refuge),
                    street,
                    until: before + piece.end,
                });
                start = end;
            }
        }
        // The street's last stretch ends at a node.
        self.cuts.pop();
        self.items.last_mut().expect("a street has a segment").ends[1] = last;
        self.starts.push(self.items.len());
    }

    pub fn waypoint_count(&self) -> usize {
        self.node_count + self.cuts.len()
    }

    /// In the plane.
    pub fn point_of(&self, waypoint: Waypoint, network: &Network) -> Coord {
        match self.cut_at(waypoint) {
            Some(&(point, _)) => point,
            None => network.nodes[waypoint.index()].point,
        }
    }

    fn cut_at(&self, waypoint: Waypoint) -> Option<&(Coord, StretchId)> {
        waypoint.index().checked_sub(self.node_count).map(|number| &self.cuts[number])
    }

    pub fn of_street(&self, street: StreetId) -> impl Iterator<Item = StretchId> + use<> {
        (self.starts[street.index()]..self.starts[street.index() + 1]).map(StretchId::new)
    }

    /// The stretch that holds a position, and the share of it that lies before that.
    pub fn locate(&self, position: Position) -> (StretchId, f64) {
        let first = self.starts[position.way as usize];
        let own = &self.items[first..self.starts[position.way as usize + 1]];
        let number =
            own.partition_point(|stretch| stretch.until < position.along).min(own.len() - 1);
        let start = number.checked_sub(1).map_or(0.0, |before| own[before].until);
        let share = (position.along - start) / (own[number].until - start);
        (StretchId::new(first + number), if share < 1.0 { share } else { 1.0 })
    }

    pub fn step(&self, id: StretchId, is_reversed: bool) -> Step<'_> {
        let stretch = &self.items[id];
        let from = stretch.ends[usize::from(is_reversed)];
        let to = stretch.ends[usize::from(!is_reversed)];
        Step { stretch, from, to, id, is_reversed }
    }

    fn first_step(&self, link: Link) -> Step<'_> {
        let street = link.street.index();
        let first =
            if link.is_reversed { self.starts[street + 1] - 1 } else { self.starts[street] };
        self.step(StretchId::new(first), link.is_reversed)
    }

    /// From a node, the first step of each link. From any other waypoint, one each way.
    #[inline(always)]
    pub fn steps_from<'a>(
        &'a self,
        waypoint: Waypoint,
        network: &'a Network,
    ) -> impl Iterator<Item = Step<'a>> {
        let before = self.cut_at(waypoint).map(|cut| cut.1.index());
        let links = match before {
            Some(_) => &[],
            None => network.links_from(NodeId::new(waypoint.index())),
        };
        let count = if before.is_some() { 2 } else { links.len() };
        (0..count).map(move |number| match before {
            Some(before) => self.step(StretchId::new(before + number), number == 0),
            None => self.first_step(links[number]),
        })
    }

    /// The step between two waypoints that follow each other on a route.
    pub fn between<'a>(&'a self, [from, to]: [Waypoint; 2], network: &'a Network) -> Step<'a> {
        if let Some(&(_, before)) = self.cut_at(from) {
            let is_reversed = self.items[before].ends[0] == to;
            return self
                .step(StretchId::new(before.index() + usize::from(!is_reversed)), is_reversed);
        }
        let mut steps = network.links_from(NodeId::new(from.index())).iter();
        let found = steps.find(|&&link| self.first_step(link).to == to);
        self.first_step(*found.expect("they are neighbors"))
    }

    pub fn is_node(&self, waypoint: Waypoint) -> bool {
        waypoint.index() < self.node_count
    }

    /// The step after this one on its link. There is none at a node.
    pub fn onward(&self, step: Step<'_>) -> Option<Step<'_>> {
        self.cut_at(step.to)?;
        let next = if step.is_reversed { step.id.index() - 1 } else { step.id.index() + 1 };
        Some(self.step(StretchId::new(next), step.is_reversed))
    }
}
