//! The roads as lines with their names, for maps and for words.

use geo::{Coord, Line};
use sandtide_geo::{Part, Pixel};

use crate::geometry::shapes::{HALF_STREET, at_share, distance_to, length_of, nearest_on};
use crate::ground::layout::Layout;
use crate::ground::roads::layer::Roads;
use crate::ground::roads::network::Network;
use crate::support::ids::StreetId;
use crate::support::rank::Rank;

/// A road is looked at this often, in meters.
const STRIDE: f64 = 1.0;
/// A point this many meters from other roads closes none of them.
const CLEAR: f64 = HALF_STREET + 2.0;
/// Ends this many meters apart are one.
const TOUCHING: f64 = 0.01;

/// An open road, or a piece of one.
#[derive(Clone, Debug)]
pub struct StreetLine {
    /// Empty if it has none.
    pub name: String,
    /// On the study's grid.
    pub points: Vec<Pixel>,
}

impl StreetLine {
    pub(crate) fn of_street(network: &Network, street: StreetId, layout: &Layout) -> Self {
        let segments = network.segments_of(street);
        let ends = segments.iter().map(|own| own.line.end);
        let points = [segments[0].line.start].into_iter().chain(ends);
        Self {
            name: network.road_of(street).name.clone(),
            points: points.map(|point| layout.plane.pixel(point)).collect(),
        }
    }

    /// Where people walk from cell to cell, the lines are as they were given.
    pub(crate) fn of_roads(roads: &Roads, layout: &Layout) -> Vec<Self> {
        let features = roads.region.features().into_iter().flat_map(|all| all.iter());
        let mut streets = Vec::new();
        for (parts, road) in features.zip(&roads.items).filter(|(_, road)| road.is_open()) {
            for line in parts.iter().filter(|part| matches!(part, Part::Line(_))) {
                let points = line.points().map(|point| layout.frame.to_pixel(point)).collect();
                streets.push(Self { name: road.name.clone(), points });
            }
        }
        streets
    }
}

/// Points that, as barriers, close the nearest street from junction to junction. The nearest comes first.
pub(crate) fn closing(streets: &[StreetLine], from: Pixel, layout: &Layout) -> Vec<Pixel> {
    let from = layout.plane.point(from);
    let in_plane = |own: &StreetLine| own.points.iter().map(|&at| layout.plane.point(at)).collect();
    let mut others: Vec<Vec<Coord>> = streets.iter().map(in_plane).collect();
    let gap = |line: &[Coord], point| {
        edges(line).map(|edge| distance_to(edge, point)).fold(f64::INFINITY, f64::min)
    };
    let nearest =
        (0..others.len()).min_by(|&a, &b| gap(&others[a], from).total_cmp(&gap(&others[b], from)));
    let Some(nearest) = nearest else { return Vec::new() };
    let mut street = others.swap_remove(nearest);
    for _ in 0..2 {
        prolong(&mut street, &mut others);
        street.reverse();
    }
    let length: f64 = edges(&street).map(length_of).sum();
    others.retain(|line| gap(line, street[0]) < length + CLEAR);

    let spots = Vec::from_iter(edges(&street).flat_map(spots_along));
    let off = |spot: Coord| length_of(Line::new(spot, from));
    let is_clear = |&spot: &Coord| others.iter().all(|line| gap(line, spot) > CLEAR);
    let runs = spots.split(|spot| !is_clear(spot)).filter(|run| !run.is_empty());
    let least_off = |run: &[Coord]| run.iter().copied().map(off).fold(f64::INFINITY, f64::min);
    let run = runs.min_by(|a, b| least_off(a).total_cmp(&least_off(b)));
    let mut points = match run.filter(|run| least_off(run) < gap(&street, from) + 2.0 * CLEAR) {
        Some(run) => run
            .iter()
            .step_by((2.0 * HALF_STREET / STRIDE) as usize - 1)
            .chain(run.last())
            .copied()
            .collect(),
        None => Vec::from_iter(
            edges(&street)
                .map(|edge| nearest_on(edge, from))
                .min_by(|a, b| off(*a).total_cmp(&off(*b))),
        ),
    };
    points.dedup();
    points.least_first(|&point| off(point));
    points.into_iter().map(|point| layout.plane.pixel(point)).collect()
}

fn edges(line: &[Coord]) -> impl Iterator<Item = Line> {
    line.array_windows().map(|&[start, end]| Line::new(start, end))
}

fn spots_along(edge: Line) -> impl Iterator<Item = Coord> {
    let count = (length_of(edge) / STRIDE).ceil();
    (0..count as u32).map(move |number| at_share(edge, f64::from(number) / count))
}

/// Takes in the lines that go on from its end, for as long as there is only one.
fn prolong(street: &mut Vec<Coord>, others: &mut Vec<Vec<Coord>>) {
    loop {
        let end = street[street.len() - 1];
        let touches = |point: Coord| length_of(Line::new(point, end)) < TOUCHING;
        let meets =
            |&own: &usize| touches(others[own][0]) || touches(others[own][others[own].len() - 1]);
        let [only] = Vec::from_iter((0..others.len()).filter(meets))[..] else { return };
        let mut line = others.swap_remove(only);
        if !touches(line[0]) {
            line.reverse();
        }
        street.extend(&line[1..]);
    }
}
