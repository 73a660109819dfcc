//! The traffic on each link, as results show it.

use crate::pace::Mode;
use crate::scene::Scene;
use crate::support::ids::Waypoint;
use crate::traffic::links::Link;
use crate::traffic::tally::{Moment, Tally};
use crate::units::Minutes;

/// The hazard's time is told in about this many steps.
const STEPS: f64 = 60.0;

/// The cars or the walkers on a piece of a street, in one direction.
#[derive(Clone, Debug)]
pub struct Flow {
    /// In the order in which they are passed.
    pub waypoints: Vec<Waypoint>,
    /// Its road's name, or nothing.
    pub name: String,
    /// The same for its class.
    pub class: String,
    /// Whose it is.
    pub mode: Mode,
    /// Those who pass its end.
    pub people: f64,
    /// In cars or walkers an hour.
    pub capacity: f64,
    /// The most cars or walkers that are held up on it at once, or wait at home to enter it.
    pub longest_queue: f64,
    /// When that is, if there is ever a queue.
    pub longest_at: Option<Minutes>,
    /// Those of [the steps of time](Scene::step_of_time) in which anything happens on it.
    pub moments: Vec<Moment>,
    pub(crate) link: Link,
}

impl Scene {
    /// That in which flows are recorded.
    pub fn step_of_time(&self) -> Minutes {
        let last = self.hazard_range().map_or(Minutes::ZERO, |[_, last]| last);
        // A fire may burn for days after the town has left.
        let span = last.min(self.description.hazard.delay.quantile(1.0) + Minutes(120.0));
        Minutes((span.0 / STEPS * 2.0).ceil().max(1.0) / 2.0)
    }
}

pub(crate) fn flows(scene: &Scene, tallies: Vec<(Link, Tally)>) -> Vec<Flow> {
    let Some((links, (network, _))) = scene.links.as_ref().zip(scene.exposure.roads()) else {
        return Vec::new();
    };
    let flow = |(link, tally): (Link, Tally)| {
        let road = network.road_of(links.pieces[link.piece].street);
        let passed = links.steps(link, &scene.exposure).map(|step| step.to);
        Flow {
            waypoints: [links.ends(link)[0]].into_iter().chain(passed).collect(),
            name: road.name.clone(),
            class: road.class.clone(),
            mode: link.mode,
            people: tally.passed * scene.description.ground.people_in_one(link.mode),
            capacity: 60.0 * links.capacity(link, &scene.exposure),
            longest_queue: tally.longest_queue,
            longest_at: (tally.longest_queue > 0.0).then_some(Minutes(tally.longest_at)),
            moments: tally.moments,
            link,
        }
    };
    tallies.into_iter().filter(|(_, tally)| !tally.moments.is_empty()).map(flow).collect()
}
