//! A study's totals.

use std::path::Path;

use sandtide::Grid;
use serde_json::{Map, Value, json};

use super::scene::Scene;
use super::{Group, SPEEDS, Status};
use crate::{Inputs, Place};

/// The version of `summary.json`. Keys may be added without changing it.
const FORMAT: u32 = 1;
/// The trapped are counted at whole minutes, or at longer steps if that would give more points.
const MOST_DELAYS: f64 = 600.0;

/// How many were moved to walkable ground, and how far in meters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moves {
    /// People, or refuges.
    pub count: f64,
    /// 0 if none was moved.
    pub mean: f64,
    /// The longest move.
    pub max: f64,
}

/// The totals of an [`Evacuation`](super::Evacuation). The trapped include those with no route.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Everyone, or `None` if no people were given.
    pub people: Option<f64>,
    /// In the order of [`Status::ALL`]. They add up to everyone.
    pub people_by_status: [f64; 5],
    /// Square meters, in the same order.
    pub area_by_status: [f64; 5],
    /// Delays, each with the people who would be trapped.
    pub trapped_by_delay: Vec<(f64, f64)>,
    /// The same delays, each with the square meters of walkable ground on which one would be.
    pub trapped_area_by_delay: Vec<(f64, f64)>,
    /// In the order of [`SPEEDS`], and last those whom no speed saves.
    pub people_by_needed_speed: [f64; 7],
    /// Each refuge's name, and the people who end up there.
    pub people_by_refuge: Vec<(String, f64)>,
    /// People who did not stand on walkable ground.
    pub moved_people: Moves,
    /// Refuges that did not.
    pub moved_refuges: Moves,
    /// The hazard's first and last time as read, in minutes.
    pub hazard_range: Option<[f64; 2]>,
    /// The width and height of the grid's cells, in meters.
    pub cell_size: [f64; 2],
    /// The inputs, the settings and the warnings.
    record: Map<String, Value>,
}

impl Moves {
    fn of(moves: impl Iterator<Item = (f64, f64)>) -> Self {
        let moved = moves.filter(|&(count, meters)| count > 0.0 && meters > 0.0);
        let (count, total, max) =
            moved.fold((0.0, 0.0, 0f64), |(all, total, max), (count, meters)| {
                (all + count, total + count * meters, max.max(meters))
            });
        Self { count, mean: if count > 0.0 { total / count } else { 0.0 }, max }
    }

    fn json(self) -> Value {
        json!({ "count": number(self.count), "mean_m": number(self.mean), "max_m": number(self.max) })
    }
}

impl Summary {
    pub(super) fn new(
        scene: &Scene<'_>,
        people: Option<(&Path, &[Group])>,
        (status, deadline): (&Grid<u8>, &Grid<f64>),
        inputs: &Inputs,
    ) -> Self {
        let groups = people.map_or(&[][..], |(_, groups)| groups);
        let walkable = deadline.shape().cells().filter(|&cell| !deadline[cell].is_nan());
        let mut summary = Self {
            people: people.map(|_| groups.iter().fold(0.0, |total, group| total + group.count)),
            people_by_status: [0.0; 5],
            area_by_status: [0.0; 5],
            trapped_by_delay: people.map_or(Vec::new(), |_| {
                trapped_by_delay(groups.iter().map(|group| (group.deadline, group.count)), scene)
            }),
            trapped_area_by_delay: trapped_by_delay(
                walkable.map(|cell| (deadline[cell], scene.sizes.area(cell.row))),
                scene,
            ),
            people_by_needed_speed: [0.0; 7],
            people_by_refuge: scene.safety.names.iter().map(|name| (name.clone(), 0.0)).collect(),
            moved_people: Moves::of(groups.iter().map(|group| (group.count, group.moved))),
            moved_refuges: Moves::of(scene.safety.moves.iter().map(|&meters| (1.0, meters))),
            hazard_range: scene.hazard_range,
            cell_size: scene.sizes.in_row(scene.frame.shape.rows() / 2),
            record: record(scene, people.map(|(path, _)| path), inputs),
        };
        for group in groups {
            summary.people_by_status[group.status as usize - 1] += group.count;
            summary.people_by_needed_speed[group.needed_speed.unwrap_or(SPEEDS.len())] +=
                group.count;
            if let Some(refuge) = group.refuge.filter(|_| group.status.survives()) {
                summary.people_by_refuge[refuge].1 += group.count;
            }
        }
        for cell in status.shape().cells().filter(|&cell| status[cell] > 0) {
            summary.area_by_status[usize::from(status[cell]) - 1] += scene.sizes.area(cell.row);
        }
        summary
    }

    /// The people who do not get out at the study's delay.
    pub fn trapped(&self) -> f64 {
        Status::ALL
            .iter()
            .zip(self.people_by_status)
            .filter(|(status, _)| !status.survives())
            .map(|(_, count)| count)
            .sum()
    }

    /// The same at the slowest of the [`SPEEDS`].
    pub fn trapped_if_slow(&self) -> f64 {
        self.people_by_needed_speed[1..].iter().sum()
    }

    /// The refuges that anyone reaches, each with its people, the most first.
    pub fn busiest_refuges(&self) -> Vec<(&str, f64)> {
        let mut refuges: Vec<_> = self
            .people_by_refuge
            .iter()
            .map(|(name, people)| (&**name, *people))
            .filter(|refuge| refuge.1 > 0.0)
            .collect();
        refuges.sort_by(|a, b| b.1.total_cmp(&a.1));
        refuges
    }

    /// The contents of `summary.json`.
    pub fn json(&self) -> Value {
        let by_status = |values: [f64; 5]| {
            Map::from_iter(
                Status::ALL
                    .iter()
                    .zip(values)
                    .map(|(status, value)| (status.name().replace(' ', "_"), number(value))),
            )
        };
        let delays = self.trapped_by_delay.iter().map(
            |&(delay, people)| json!({ "delay_min": number(delay), "people": number(people) }),
        );
        let speeds = self.people_by_needed_speed.iter().enumerate().map(
            |(index, &people)| json!({ "speed_m_s": SPEEDS.get(index), "people": number(people) }),
        );
        let refuges = self
            .people_by_refuge
            .iter()
            .map(|(name, people)| json!({ "refuge": name, "people": number(*people) }));
        let mut json = json!({
            "format": FORMAT,
            "people": self.people.map(number),
            "trapped": self.people.map(|_| number(self.trapped())),
            "trapped_if_slow": self.people.map(|_| number(self.trapped_if_slow())),
            "trapped_by_delay": Value::from_iter(delays),
            "people_by_status": by_status(self.people_by_status),
            "people_by_needed_speed": Value::from_iter(speeds),
            "people_by_refuge": Value::from_iter(refuges),
            "area_m2_by_status": by_status(self.area_by_status),
            "moved_people": self.moved_people.json(),
            "moved_refuges": self.moved_refuges.json(),
            "hazard_range_min": self.hazard_range,
        });
        self.record.iter().for_each(|(key, value)| json[key] = value.clone());
        json
    }
}

/// To six decimals, which hides the rounding in sums of split counts. A whole number has none.
fn number(value: f64) -> Value {
    let rounded = (value * 1e6).round() / 1e6;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

/// Sums amounts by their deadlines.
fn trapped_by_delay(
    amounts: impl Iterator<Item = (f64, f64)>,
    scene: &Scene<'_>,
) -> Vec<(f64, f64)> {
    let last = scene.hazard_range.map_or(0.0, |[_, last]| last).max(scene.study.delay);
    let step = if last <= MOST_DELAYS { 1.0 } else { (last / MOST_DELAYS / 10.0).ceil() * 10.0 };
    let mut delays: Vec<f64> = (0..=(last / step).ceil() as u32)
        .map(|steps| f64::from(steps) * step)
        .chain([scene.study.delay])
        .collect();
    delays.sort_by(f64::total_cmp);
    delays.dedup();
    let mut newly_trapped = vec![0.0; delays.len() + 1];
    amounts.for_each(|(deadline, amount)| {
        newly_trapped[delays.partition_point(|&delay| delay < deadline)] += amount
    });
    let totals = newly_trapped
        .into_iter()
        .scan(0.0, |total, count| Some(*total + count).inspect(|&sum| *total = sum));
    delays.into_iter().zip(totals).collect()
}

fn record(scene: &Scene<'_>, people: Option<&Path>, inputs: &Inputs) -> Map<String, Value> {
    let (study, frame) = (scene.study, &scene.frame);
    let file = |path: Option<&Path>| json!(path.map(Path::to_string_lossy));
    let places = |places: &[Place]| Value::from_iter(places.iter().map(Place::to_string));
    let cover = study.land_cover.as_ref();
    let [width, height] = scene.sizes.in_row(frame.shape.rows() / 2).map(number);
    let files = json!({
        "hazard": file(Some(&study.hazard)), "people": file(people), "safe": places(&study.safe),
        "roads": file(study.roads.as_deref()), "barriers": places(&study.barriers), "elevation": file(study.elevation.as_deref()),
        "land_cover": file(cover.map(|cover| &*cover.0)), "classes": file(cover.map(|cover| &*cover.1)),
    });
    let corners = ["one-open", "both-open", "any"][study.corners as usize];
    let settings = json!({
        "delay_min": study.delay, "speed_m_s": study.speed, "margin_min": study.margin, "off_road": study.off_road,
        "corners": corners, "hazard_unit": study.hazard_unit.symbol(), "min_refuge_m2": study.min_refuge, "snap_m": study.snap,
    });
    let grid = json!({
        "rows": frame.shape.rows(), "cols": frame.shape.cols(), "crs": frame.crs.as_ref().map(ToString::to_string),
        "cell_size_m": { "width": width, "height": height },
    });
    let entries = [
        ("inputs", files),
        ("settings", settings),
        ("grid", grid),
        ("warnings", json!(inputs.warnings())),
    ];
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}
