//! The time to the nearest place, with no hazard.

use std::sync::Arc;

use sandtide::Engine;
use sandtide_geo::{Rows, Statistics};

use crate::description::study::Question;
use crate::error::Result;
use crate::evacuation::answer::Evacuation;
use crate::evacuation::cells::{CellValues, draw_deadlines, draw_first_waypoints, draw_walks};
use crate::evacuation::crowds::by_delay;
use crate::evacuation::routing::Sent;
use crate::evacuation::totals::{self, total};
use crate::exposure::exposed::Walk;
use crate::note::Note;
use crate::scene::Scene;
use crate::search::answers::Routes;
use crate::summary::study::Summary;
use crate::summary::travel::{Band, Nearest, TravelSummary};
use crate::support::ids::{RefugeId, Waypoint};
use crate::units::Minutes;

/// How far everyone is from the nearest of some places.
pub struct Travel {
    /// Everyone's trip, in which the places are the refuges and there is no hurry.
    pub trips: Evacuation,
    /// The totals.
    pub summary: TravelSummary,
    /// For each drawn cell.
    places: Vec<Option<RefugeId>>,
}

impl Scene {
    /// Finds the time from everywhere to the nearest of its places, in one search for each mode.
    pub fn travel(self: &Arc<Self>, engine: &Engine, notes: &mut Vec<Note>) -> Result<Travel> {
        let walk = Walk::at(self.usual_pace());
        let (sent, routes) = Sent::unguided(self, &*self.search(engine), &self.cohorts())?;
        let outcomes = sent.outcomes.clone();
        self.note_no_route(&outcomes, notes);

        let first_waypoints = draw_first_waypoints(&routes, walk, &self.exposure);
        let mut places = self.nearest_places(&routes, walk);
        if self.ground().walks_lines() {
            places = first_waypoints.iter().map(|&waypoint| places[waypoint]).collect();
        }
        let deadlines = draw_deadlines(routes.deadlines, walk, &self.exposure);
        let walks = draw_walks(routes.walks, walk.pace, &self.exposure);
        let needed_speeds = vec![None; walks.len()];
        let mut trips = Evacuation {
            scene: Arc::clone(self),
            outcomes,
            summary: Summary::default(),
            loads: Vec::new(),
            flows: Vec::new(),
            orders: None,
            only_ways: Vec::new(),
            only_way_of: Vec::new(),
            leave_by: Vec::new(),
            itinerary: sent.itinerary(),
            delay: Minutes::ZERO,
            cells: CellValues {
                deadlines,
                walks,
                needed_speeds,
                first_waypoints,
                ..CellValues::default()
            },
            routes: routes.tree,
        };
        trips.summary = totals::add_up(&trips, Question::Travel, None);
        let everyone = trips.people().map(|(group, outcome)| (outcome.deadline, group.count));
        trips.summary.trapped_by_delay = by_delay(&[Minutes::ZERO], everyone);
        Ok(Travel { summary: summarize(&trips), trips, places })
    }

    /// For each waypoint. Each route is followed only as far as one whose place is known.
    fn nearest_places(&self, routes: &Routes, walk: Walk) -> Vec<Option<RefugeId>> {
        let mut places = vec![None; routes.walks.len()];
        let mut passed = Vec::new();
        for start in Waypoint::all(places.len()).filter(|&own| routes.walks[own].is_finite()) {
            let mut last = start;
            while let (None, Some(next)) = (places[last], routes.tree.next[last]) {
                passed.push(last);
                last = next;
            }
            let place = places[last].or_else(|| routes.tree.refuge_at(last, walk, &self.exposure));
            for waypoint in passed.drain(..).chain([last]) {
                places[waypoint] = place;
            }
        }
        places
    }
}

fn summarize(trips: &Evacuation) -> TravelSummary {
    let summary = &trips.summary;
    let of_people = |count: f64| summary.people.map(|_| count);
    let band = |minutes: Minutes| {
        let people = trips.people().filter(|(_, outcome)| outcome.walk <= minutes);
        let cells = trips.cells().filter(|(_, own)| own.walk <= minutes);
        Band {
            minutes,
            people: of_people(total(people.map(|(group, _)| group.count))),
            area_m2: total(
                cells.map(|(cell, _)| trips.scene.ground().sizes().in_row(cell.row).area()),
            ),
        }
    };
    let mut bands = trips.scene.description.travel.bands.clone();
    bands.sort_by(Minutes::total_cmp);
    bands.dedup();
    let places = summary.refuges.iter();
    TravelSummary {
        format: summary.format,
        people: summary.people,
        people_by_place: places
            .map(|own| Nearest { place: own.name.clone(), people: of_people(own.people) })
            .collect(),
        within: bands.into_iter().map(band).collect(),
        no_route: summary.trapped,
        moved_people: summary.moved_people,
        moved_places: summary.moved_refuges,
        record: summary.record.clone(),
    }
}

impl Travel {
    /// For each cell, the number from 1 of its nearest place. Nodata where there is none.
    pub fn nearest(&self) -> impl Rows<f64> {
        self.trips.drawn(|index| self.number_at(index))
    }

    /// Of that raster's values.
    pub fn statistics_of_nearest(&self) -> Statistics {
        Statistics::of_each(self.places.len(), |index| self.number_at(index))
    }

    fn number_at(&self, index: usize) -> f64 {
        self.places[index].map_or(f64::NAN, |place| (place.index() + 1) as f64)
    }

    /// The position among the bands of the first that holds a time, or their count.
    pub fn band_of(&self, walk: Minutes) -> usize {
        self.summary.within.partition_point(|band| band.minutes < walk)
    }
}
