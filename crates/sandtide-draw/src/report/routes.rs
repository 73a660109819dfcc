//! The routes that the page can show, as stops that each lead to another.

use sandtide_study::{Evacuation, Spot};
use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::page::pack_floats;

const MOST_STOPS: usize = 1_500_000;
const MOST_BYTES: usize = 4_000_000;

#[derive(Default)]
pub(super) struct Routes {
    /// In order. The page knows a stop by its position here.
    stops: Vec<Spot>,
    /// Whether every spot has its route.
    pub are_all: bool,
    /// Null if there are none.
    pub data: Value,
}

impl Routes {
    /// Every route if there is room, or else those from the `starts`, or else none.
    pub fn new(evacuation: &Evacuation, sheet: Sheet, starts: impl Iterator<Item = Spot>) -> Self {
        let count = evacuation.spot_count();
        let all = (count <= MOST_STOPS).then(|| Vec::from_iter(0..count as Spot));
        all.and_then(|stops| Self::packed(evacuation, sheet, stops))
            .or_else(|| Self::packed(evacuation, sheet, passed(evacuation, starts)?))
            .unwrap_or_default()
    }

    pub fn number_of(&self, spot: Spot) -> Option<usize> {
        if self.are_all { Some(spot as usize) } else { self.stops.binary_search(&spot).ok() }
    }

    fn packed(evacuation: &Evacuation, sheet: Sheet, stops: Vec<Spot>) -> Option<Self> {
        let mut routes =
            Self { are_all: stops.len() == evacuation.spot_count(), stops, data: Value::Null };
        let places =
            Vec::from_iter(routes.stops.iter().map(|&spot| sheet.place(evacuation.position(spot))));
        let step = |(number, &spot): (usize, &Spot)| {
            evacuation
                .next(spot)
                .and_then(|next| routes.number_of(next))
                .map_or(0.0, |next| next as f32 - number as f32)
        };
        let refuge =
            |&spot: &Spot| evacuation.refuge_of(spot).map_or(f32::NAN, |refuge| refuge as f32);
        let columns = [
            pack_floats(places.iter().map(|[x, _]| *x)),
            pack_floats(places.iter().map(|[_, y]| *y)),
            pack_floats(routes.stops.iter().enumerate().map(step)),
            pack_floats(routes.stops.iter().map(refuge)),
        ];
        let fits = columns.iter().map(String::len).sum::<usize>() <= MOST_BYTES;
        let [x, y, step, refuge] = columns;
        routes.data = json!({ "x": x, "y": y, "step": step, "refuge": refuge });
        fits.then_some(routes)
    }
}

/// The spots on the routes from some, or `None` if they are too many.
fn passed(evacuation: &Evacuation, starts: impl Iterator<Item = Spot>) -> Option<Vec<Spot>> {
    let (mut is_passed, mut stops) = (vec![false; evacuation.spot_count()], Vec::new());
    for start in starts {
        let route = std::iter::successors(Some(start), |&spot| evacuation.next(spot));
        stops.extend(
            route.take_while(|&spot| !std::mem::replace(&mut is_passed[spot as usize], true)),
        );
        if stops.len() > MOST_STOPS {
            return None;
        }
    }
    stops.sort_unstable();
    (!stops.is_empty()).then_some(stops)
}
