//! The question for one person.

use sandtide::{Cell, Engine};

use super::scene::Scene;
use super::{Layers, Status, Study, people};
use crate::error::refuse;
use crate::{Inputs, Place, Point, Result};

/// What becomes of one person who leaves at the study's delay.
#[derive(Debug)]
#[non_exhaustive]
pub struct Escape {
    /// The study's grid, and what lies on it.
    pub layers: Layers,
    /// The cell where they stand.
    pub start: Cell,
    /// [`Status::NoRoute`] means walled in, and [`Status::Trapped`] cut off.
    pub status: Status,
    /// They must leave before this minute.
    pub deadline: f64,
    /// The meters of their straight walk to walkable ground, or `None` if there is none within reach.
    pub moved: Option<f64>,
    /// The quickest way out, if they get out.
    pub way: Option<Way>,
    /// The hazard's first and last time as read, in minutes.
    pub hazard_range: Option<[f64; 2]>,
}

/// A route to a refuge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Way {
    /// From the cell where they stand.
    pub cells: Vec<Cell>,
    /// The minute at each cell.
    pub times: Vec<f64>,
    /// In meters.
    pub length: f64,
    /// The refuge's name.
    pub refuge: String,
    /// `None` if the hazard never comes to this route.
    pub tightest: Option<Tightest>,
}

/// Where a route is least ahead of the hazard.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tightest {
    /// In the hazard's system.
    pub position: Point,
    /// The minute at which they are there.
    pub time: f64,
    /// The minutes to spare.
    pub spare: f64,
}

impl Study {
    /// Finds the quickest way out from `start`, which must be one point.
    pub fn escape(&self, start: &Place, inputs: &mut Inputs, engine: &Engine) -> Result<Escape> {
        let (scene, layer) = Scene::build(self, Some(start), inputs)?;
        let groups =
            layer.map(|layer| people::gather(&layer, &scene)).transpose()?.unwrap_or_default();
        let [person] = &groups[..] else {
            refuse!("the start must be one point, but {start} has {}", groups.len())
        };
        let costs = scene.costs(self.speed)?;
        let deadline =
            person.deadline_by(&scene.deadline(&costs).field(engine)?.times, self.speed, &scene);
        let status = Status::of(scene.is_safe(person.own), deadline, self.delay);

        let way = match person.start.filter(|_| status.survives()) {
            Some(start) if status != Status::Safe => {
                let escape =
                    sandtide::escape(scene.ground(&costs), start, &scene.safe, &scene.hazard)
                        .margin(self.margin);
                // The status comes from the deadline, and the two searches may round a near tie differently.
                let depart = self.delay + person.minutes_to_start(self.speed);
                let mut escaped = escape.depart(depart).run(engine)?;
                if escaped.route.is_none() {
                    escaped = escape.depart(depart - 1e-9 * (1.0 + depart)).run(engine)?;
                }
                escaped.route.map(|route| (route.cells, route.times, escaped.tightest))
            }
            Some(own) => Some((vec![own], vec![self.delay], None)),
            None => None,
        };
        let way = way.map(|(mut cells, mut times, mut tightest)| {
            let length = person.moved + scene.sizes.length(&cells);
            if cells[0] != person.own {
                cells.insert(0, person.own);
                times.insert(0, self.delay);
                let at_home = (0, scene.hazard[person.own] - self.margin - self.delay);
                let further = tightest.map(|(index, spare)| (index + 1, spare));
                tightest = further
                    .into_iter()
                    .chain([at_home])
                    .filter(|(_, spare)| spare.is_finite())
                    .min_by(|a, b| a.1.total_cmp(&b.1));
            }
            scene.warn_if_unmodeled(cells.iter().copied(), inputs);
            let tightest = tightest.map(|(index, spare)| Tightest {
                position: scene.frame.center(cells[index]),
                time: times[index],
                spare,
            });
            let refuge =
                scene.safety.names[scene.safety.refuge[cells[cells.len() - 1]] as usize].clone();
            Way { cells, times, length, refuge, tightest }
        });
        Ok(Escape {
            start: person.own,
            status,
            deadline,
            moved: person.start.map(|_| person.moved),
            way,
            hazard_range: scene.hazard_range,
            layers: scene.into_layers(),
        })
    }
}
