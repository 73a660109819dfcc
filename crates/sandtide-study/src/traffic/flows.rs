//! The traffic on each link, as results show it.

use rayon::prelude::*;

use crate::pace::Mode;
use crate::scene::Scene;
use crate::support::ids::Waypoint;
use crate::traffic::links::Link;
use crate::traffic::tally::{Standing, Tally};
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
    /// Those who enter it, some of whom may be caught on it.
    pub entered: f64,
    /// In cars or walkers an hour.
    pub capacity: f64,
    /// The most cars or walkers that are held up on it at once, or wait at home to enter it.
    pub longest_queue: f64,
    /// When that is, if there is ever a queue.
    pub longest_at: Option<Minutes>,
    pub(crate) link: Link,
    entering: Vec<(u32, f32)>,
    standing: Vec<Standing>,
}

/// A span of time on a link, in cars or walkers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// Those who enter the link in it.
    pub entering: f32,
    /// The longest queue in it.
    pub queue: f32,
}

impl Flow {
    /// How many [steps of time](Scene::step_of_time) it lasts, from minute 0.
    pub fn steps(&self) -> usize {
        let entered = self.entering.last().map(|last| last.0);
        let stood = self.standing.last().map(|last| last.step);
        entered.max(stood).map_or(0, |last| last as usize + 1)
    }

    /// From minute 0 to its end, each of `stride` such steps.
    pub fn moments(&self, stride: usize) -> Vec<Moment> {
        let mut moments = vec![Moment::default(); self.steps().div_ceil(stride)];
        for &(step, amount) in &self.entering {
            moments[step as usize / stride].entering += amount;
        }
        let mut before: Option<Standing> = None;
        for &own in &self.standing {
            let last = own.step as usize / stride;
            // A queue that does not move at all is not recorded meanwhile.
            if let Some(before) = before {
                for moment in &mut moments[before.step as usize / stride..last] {
                    moment.queue = moment.queue.max(before.after);
                }
            }
            moments[last].queue = moments[last].queue.max(own.longest);
            before = Some(own);
        }
        moments
    }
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
        let in_one = scene.description.ground.people_in_one(link.mode);
        let passed = links.steps(link, &scene.exposure).map(|step| step.to);
        Flow {
            waypoints: [links.ends(link)[0]].into_iter().chain(passed).collect(),
            name: road.name.clone(),
            class: road.class.clone(),
            mode: link.mode,
            people: tally.passed * in_one,
            entered: tally.entering.iter().map(|own| f64::from(own.1) * in_one).sum(),
            capacity: 60.0 * links.capacity(link, &scene.exposure),
            longest_queue: tally.longest_queue,
            longest_at: (tally.longest_queue > 0.0).then_some(Minutes(tally.longest_at)),
            entering: tally.entering,
            standing: tally.standing,
            link,
        }
    };
    tallies.into_par_iter().filter(|(_, tally)| !tally.entering.is_empty()).map(flow).collect()
}
