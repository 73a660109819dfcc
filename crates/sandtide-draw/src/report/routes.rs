//! The routes that the page can show, as points that each lead to another.

use sandtide_study::{Evacuation, Spot};
use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::page::pack_floats;

const MOST_POINTS: usize = 1_500_000;
const MOST_BYTES: usize = 4_000_000;

/// The page knows a point by its position: first come the spots, if there is room, and then the people's stops.
#[derive(Default)]
pub(super) struct Routes {
    /// Whether every spot has its route.
    pub has_spots: bool,
    first_stop: usize,
    /// In order.
    stops: Vec<u32>,
    /// Null if there are none.
    pub data: Value,
}

struct Point {
    at: [f32; 2],
    next: Option<usize>,
    refuge: Option<u32>,
}

impl Routes {
    /// Every route if there is room, or else those from the `starts`, or else none.
    pub fn new(evacuation: &Evacuation, sheet: Sheet, starts: impl Iterator<Item = u32>) -> Self {
        let stops = passed(evacuation, starts);
        let packed = |spots: usize| Self::packed(evacuation, sheet, spots, &stops);
        packed(evacuation.spot_count()).or_else(|| packed(0)).unwrap_or_default()
    }

    pub fn number_of(&self, stop: u32) -> Option<usize> {
        Some(self.first_stop + self.stops.binary_search(&stop).ok()?)
    }

    fn packed(evacuation: &Evacuation, sheet: Sheet, spots: usize, stops: &[u32]) -> Option<Self> {
        if !(1..=MOST_POINTS).contains(&(spots + stops.len())) {
            return None;
        }
        let mut routes = Self {
            has_spots: spots > 0,
            first_stop: spots,
            stops: stops.into(),
            data: Value::Null,
        };
        let at = |spot: Spot| sheet.place(evacuation.position(spot));
        let of_spot = |spot: Spot| Point {
            at: at(spot),
            next: evacuation.next(spot).map(|next| next as usize),
            refuge: evacuation.refuge_of(spot),
        };
        let of_stop = |&stop: &u32| {
            let stop = evacuation.stops[stop as usize];
            Point {
                at: at(stop.spot),
                next: stop.next().and_then(|next| routes.number_of(next)),
                refuge: stop.refuge,
            }
        };
        let points =
            Vec::from_iter((0..spots as Spot).map(of_spot).chain(stops.iter().map(of_stop)));
        let columns = [
            pack_floats(points.iter().map(|point| point.at[0])),
            pack_floats(points.iter().map(|point| point.at[1])),
            pack_floats(
                points.iter().enumerate().map(|(number, point)| {
                    point.next.map_or(0.0, |next| next as f32 - number as f32)
                }),
            ),
            pack_floats(
                points.iter().map(|point| point.refuge.map_or(f32::NAN, |refuge| refuge as f32)),
            ),
        ];
        let fits = columns.iter().map(String::len).sum::<usize>() <= MOST_BYTES;
        let [x, y, step, refuge] = columns;
        routes.data = json!({ "x": x, "y": y, "step": step, "refuge": refuge });
        fits.then_some(routes)
    }
}

/// The stops on the routes from some, in order.
fn passed(evacuation: &Evacuation, starts: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut is_passed = vec![false; evacuation.stops.len()];
    starts.for_each(|start| is_passed[start as usize] = true);
    for (index, stop) in evacuation.stops.iter().enumerate().rev() {
        if let Some(next) = stop.next() {
            is_passed[next as usize] |= is_passed[index];
        }
    }
    (0..).zip(is_passed).filter_map(|(stop, is_passed)| is_passed.then_some(stop)).collect()
}
