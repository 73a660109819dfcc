//! The routes that the page can show, as points that each lead to another.

use sandtide_study::{Evacuation, RefugeId, StopId, Waypoint};
use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::page::pack_floats;

const MOST_POINTS: usize = 1_500_000;
const MOST_BYTES: usize = 4_000_000;

/// The page knows a point by its position: first come the waypoints, if there is room, and then the people's stops.
#[derive(Default)]
pub(super) struct Routes {
    /// Whether every waypoint has its route.
    pub has_waypoints: bool,
    first_stop: usize,
    /// In order.
    stops: Vec<StopId>,
    /// Null if there are none.
    pub data: Value,
}

struct Point {
    at: [f32; 2],
    next: Option<usize>,
    refuge: Option<RefugeId>,
}

impl Routes {
    /// Every route if there is room, or else those from the `starts`, or else none.
    pub fn new(
        evacuation: &Evacuation,
        sheet: Sheet,
        starts: impl Iterator<Item = StopId>,
    ) -> Self {
        let stops = passed(evacuation, starts);
        let packed = |waypoints: usize| Self::packed(evacuation, sheet, waypoints, &stops);
        packed(evacuation.waypoint_count()).or_else(|| packed(0)).unwrap_or_default()
    }

    pub fn number_of(&self, stop: StopId) -> Option<usize> {
        Some(self.first_stop + self.stops.binary_search(&stop).ok()?)
    }

    fn packed(
        evacuation: &Evacuation,
        sheet: Sheet,
        waypoints: usize,
        stops: &[StopId],
    ) -> Option<Self> {
        if !(1..=MOST_POINTS).contains(&(waypoints + stops.len())) {
            return None;
        }
        let mut routes = Self {
            has_waypoints: waypoints > 0,
            first_stop: waypoints,
            stops: stops.into(),
            data: Value::Null,
        };
        let at = |waypoint: Waypoint| sheet.place(evacuation.pixel_of(waypoint));
        let of_waypoint = |waypoint: Waypoint| Point {
            at: at(waypoint),
            next: evacuation.next(waypoint).map(Waypoint::index),
            refuge: evacuation.refuge_at(waypoint),
        };
        let of_stop = |&stop: &StopId| {
            let stop = evacuation.stops()[stop];
            Point {
                at: at(stop.waypoint),
                next: stop.next.and_then(|next| routes.number_of(next)),
                refuge: stop.refuge,
            }
        };
        let points = Vec::from_iter(
            Waypoint::all(waypoints).map(of_waypoint).chain(stops.iter().map(of_stop)),
        );
        let columns =
            [
                pack_floats(points.iter().map(|point| point.at[0])),
                pack_floats(points.iter().map(|point| point.at[1])),
                pack_floats(points.iter().enumerate().map(|(number, point)| {
                    point.next.map_or(0.0, |next| next as f32 - number as f32)
                })),
                pack_floats(
                    points
                        .iter()
                        .map(|point| point.refuge.map_or(f32::NAN, |refuge| refuge.index() as f32)),
                ),
            ];
        let fits = columns.iter().map(String::len).sum::<usize>() <= MOST_BYTES;
        let [x, y, step, refuge] = columns;
        routes.data = json!({ "x": x, "y": y, "step": step, "refuge": refuge });
        fits.then_some(routes)
    }
}

/// The stops on the routes from some, in order.
fn passed(evacuation: &Evacuation, starts: impl Iterator<Item = StopId>) -> Vec<StopId> {
    let mut is_passed = vec![false; evacuation.stops().len()];
    for start in starts {
        is_passed[start] = true;
    }
    for (index, stop) in evacuation.stops().iter().enumerate().rev() {
        if let Some(next) = stop.next {
            is_passed[next] |= is_passed[index];
        }
    }
    StopId::all(is_passed.len()).filter(|&stop| is_passed[stop]).collect()
}
