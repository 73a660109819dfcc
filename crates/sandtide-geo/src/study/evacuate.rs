//! The question for everyone at once.

use std::path::Path;

use sandtide::unit::Mask;
use sandtide::{Engine, Grid, NO_PLACE};

use super::people::{self, Group};
use super::scene::Scene;
use super::{Study, Summary};
use crate::place::Layer;
use crate::{Frame, Inputs, Place, Result};

/// Three walks and three runs in meters a second, from the USGS Pedestrian Evacuation Analyst. Here
/// they are true speeds on the flat.
pub const SPEEDS: [f64; 6] = [0.91, 1.22, 1.52, 1.79, 2.68, 3.85];

/// What becomes of someone who leaves at the study's delay. The numbers are those of `status.tif`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Status {
    /// In a refuge already.
    Safe = 1,
    /// The hazard never cuts the way out.
    NoHurry = 2,
    /// In time.
    GetsOut = 3,
    /// There is a way out, but it is too late for it.
    Trapped = 4,
    /// There is no way out at any time.
    NoRoute = 5,
}

impl Status {
    /// From best to worst.
    pub const ALL: [Self; 5] =
        [Self::Safe, Self::NoHurry, Self::GetsOut, Self::Trapped, Self::NoRoute];

    /// As the outputs spell it.
    pub fn name(self) -> &'static str {
        ["safe", "no hurry", "gets out", "trapped", "no route"][self as usize - 1]
    }

    /// Whether they end up safe.
    pub fn survives(self) -> bool {
        !matches!(self, Self::Trapped | Self::NoRoute)
    }

    pub(super) fn of(is_safe: bool, deadline: f64, delay: f64) -> Self {
        match deadline {
            _ if is_safe => Self::Safe,
            f64::INFINITY => Self::NoHurry,
            f64::NEG_INFINITY => Self::NoRoute,
            _ if delay < deadline => Self::GetsOut,
            _ => Self::Trapped,
        }
    }
}

/// A study's results. In the grids, ground that is not walkable is nodata.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evacuation {
    /// The study's grid.
    pub frame: Frame,
    /// Leave before this minute. +∞ is no hurry, and −∞ no route.
    pub deadline: Grid<f64>,
    /// Minutes to safety, ignoring the hazard.
    pub walk: Grid<f64>,
    /// A [`Status`], or 0 for nodata.
    pub status: Grid<u8>,
    /// The slowest of the [`SPEEDS`] that gets out, or +∞ if none does.
    pub needed_speed: Grid<f64>,
    /// In the order of the input. A raster's cells are split where they are larger than the grid's.
    pub people: Vec<Group>,
    /// Whether the people were given as points.
    pub people_are_points: bool,
    /// The totals.
    pub summary: Summary,
}

impl Study {
    /// Finds every cell's deadline, and what becomes of the `people`: a file of points, or a raster of
    /// counts.
    pub fn evacuate(
        &self,
        people: Option<&Path>,
        inputs: &mut Inputs,
        engine: &Engine,
    ) -> Result<Evacuation> {
        let (scene, layer) =
            Scene::build(self, people.map(|path| Place::File(path.into())).as_ref(), inputs)?;
        let mut groups = layer
            .as_ref()
            .map(|layer| people::gather(layer, &scene))
            .transpose()?
            .unwrap_or_default();
        let costs = scene.costs(self.speed)?;
        let mut deadline =
            settle(&scene, &costs, layer.is_some().then_some(&mut groups), inputs, engine)?;
        let mut walk =
            sandtide::spread(scene.ground(&costs), &scene.safe).inward().field(engine)?.times;
        drop(costs);
        let mut needed_speed = needed_speeds(&scene, &mut groups, engine)?;

        let is_walkable = |cell| scene.factors[cell] > 0.0;
        let status = Grid::from_fn(scene.frame.shape, |cell| {
            match is_walkable(cell) || scene.is_safe(cell) {
                true => Status::of(scene.is_safe(cell), deadline[cell], self.delay) as u8,
                false => 0,
            }
        })?;
        for cell in scene.frame.shape.cells().filter(|&cell| !is_walkable(cell)) {
            (deadline[cell], walk[cell], needed_speed[cell]) = (f64::NAN, f64::NAN, f64::NAN);
        }
        let stranded: f64 =
            groups.iter().filter(|group| group.start.is_none()).map(|group| group.count).sum();
        if stranded > 0.0 {
            inputs.warn(format!("{stranded:.0} people have no route, because they can reach no walkable ground within {} m; see --snap", self.snap));
        }
        let summary = Summary::new(&scene, people.map(|path| (path, &groups[..])), &status, inputs);
        let people_are_points = matches!(layer, Some(Layer::Features(_)));
        Ok(Evacuation {
            frame: scene.frame,
            deadline,
            walk,
            status,
            needed_speed,
            people: groups,
            people_are_points,
            summary,
        })
    }
}

/// Finds the deadlines, and gives each group its own, with its status and its refuge.
fn settle(
    scene: &Scene<'_>,
    costs: &Grid<f64>,
    groups: Option<&mut Vec<Group>>,
    inputs: &mut Inputs,
    engine: &Engine,
) -> Result<Grid<f64>> {
    let Some(groups) = groups else {
        let deadlines = scene.deadline(costs).field(engine)?.times;
        scene.warn_if_unmodeled(
            scene.frame.shape.cells().filter(|&cell| deadlines[cell] > f64::NEG_INFINITY),
            inputs,
        );
        return Ok(deadlines);
    };
    let (deadlines, routes) = scene.deadline(costs).routes(engine)?;
    let (nearest, refuges) = (
        routes.nearest()?,
        scene.safe.cells().map(|cell| scene.safety.refuge[cell]).collect::<Vec<_>>(),
    );
    let mut walked = Mask::new(scene.frame.shape)?;
    for group in groups {
        let is_safe = scene.is_safe(group.own);
        group.deadline = group.deadline_by(&deadlines.times, scene.study.speed, scene);
        group.status = Status::of(is_safe, group.deadline, scene.study.delay);
        let reached = group
            .start
            .map(|start| nearest[start])
            .filter(|&place| place != NO_PLACE)
            .map(|place| refuges[place as usize]);
        group.refuge = if is_safe { Some(scene.safety.refuge[group.own]) } else { reached }
            .map(|refuge| refuge as usize);
        let mut next = group.start;
        while let Some(cell) = next.filter(|&cell| !walked.contains(cell)) {
            walked.insert(cell);
            next = routes.next(cell);
        }
    }
    scene.warn_if_unmodeled(walked.cells(), inputs);
    Ok(deadlines.times)
}

fn needed_speeds(scene: &Scene<'_>, groups: &mut [Group], engine: &Engine) -> Result<Grid<f64>> {
    let mut needed = Grid::filled(scene.frame.shape, f64::INFINITY)?;
    for (index, speed) in SPEEDS.into_iter().enumerate() {
        let deadlines = scene.deadline(&scene.costs(speed)?).field(engine)?.times;
        let in_time = needed
            .values_mut()
            .iter_mut()
            .zip(deadlines.values())
            .filter(|(_, deadline)| scene.study.delay < **deadline);
        in_time.for_each(|(needed, _)| *needed = needed.min(speed));
        for group in groups
            .iter_mut()
            .filter(|group| scene.study.delay < group.deadline_by(&deadlines, speed, scene))
        {
            group.needed_speed.get_or_insert(index);
        }
    }
    Ok(needed)
}
